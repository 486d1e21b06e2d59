#include "judge/prompt.h"

#include <stdio.h>

#include "core/embed.h"
#include "core/json.h"
#include "llm/wording.h"

EMBED(instructions, "lib/judge/prompt.txt")
EMBED(relevance_rubric, "lib/judge/rubric-relevance.txt")
EMBED(support_rubric, "lib/judge/rubric-support.txt")
EMBED(paper_instructions, "lib/judge/paper-prompt.txt")
EMBED(paper_relevance_rubric, "lib/judge/paper-relevance.txt")
EMBED(paper_support_rubric, "lib/judge/paper-support.txt")

/* A model writes the members in order, so each decision follows its grounds. */
EMBED(properties, "lib/judge/answer.json")
EMBED(paper_properties, "lib/judge/paper-answer.json")

static void add_rubric(struct buf *out, const char *name, const char *path,
		       struct str built_in)
{
	buf_printf(out, "\n# %s rubric\n\n", name);
	wording_load(out, "rubric", path, built_in);
}

void prompts_init(struct prompts *prompts, bool paper,
		  const char *relevance_path, const char *support_path)
{
	*prompts = (struct prompts){
		.first = paper ? TASK_PAPER_RELEVANCE : TASK_BOTH,
		.last = paper ? TASK_PAPER_SUPPORT : TASK_BOTH,
	};

	struct buf *first = &prompts->system[prompts->first];
	struct buf *last = &prompts->system[prompts->last];

	for (struct buf *system = first; system <= last; system++)
		buf_add(system, paper ? paper_instructions() : instructions());
	add_rubric(first, "Relevance", relevance_path,
		   paper ? paper_relevance_rubric() : relevance_rubric());
	add_rubric(last, "Support", support_path,
		   paper ? paper_support_rubric() : support_rubric());
	prompts->digest = DIGEST(buf_str(first), buf_str(last));
}

struct claim_name {
	char text[32];
};

static struct claim_name claim_name(size_t index)
{
	struct claim_name name;

	snprintf(name.text, sizeof(name.text), "claim_%zu", index + 1);
	return name;
}

/* The source comes first, so that servers can reuse it between calls. */
void prompt_message(struct buf *out, struct inquiry *const *inquiries,
		    size_t count)
{
	buf_puts(out, "{\"source\": {");
	wording_add_member(out, "title", inquiries[0]->question.title);
	wording_add_member(out, "text", inquiries[0]->question.source);
	buf_putc(out, '}');
	for (size_t i = 0; i < count; i++) {
		const struct question *question = &inquiries[i]->question;

		if (count > 1)
			buf_printf(out, ",\n\"%s\": {", claim_name(i).text);
		wording_add_member(out, "reference", question->reference);
		wording_add_member(out, "context", question->context);
		wording_add_member(out, "claim", question->claim);
		if (count > 1)
			buf_putc(out, '}');
	}
	buf_putc(out, '}');
}

/* The strict form that both providers ask for. Consumes `members`. */
static jv object_schema(jv members)
{
	jv required = jv_keys_unsorted(jv_copy(members));

	return JSON_OBJECT({"type", jv_string("object")},
			   {"properties", members}, {"required", required},
			   {"additionalProperties", jv_false()});
}

jv prompt_schema(enum task task, size_t count)
{
	jv one = object_schema(json_parse(
		task == TASK_BOTH ? properties() : paper_properties()));

	if (count == 1)
		return one;

	/* Named members, as no provider enforces the length of a list. */
	jv members = jv_object();

	for (size_t i = 0; i < count; i++)
		json_set(&members, claim_name(i).text, jv_copy(one));
	jv_free(one);
	return object_schema(members);
}

jv prompt_answer_for(jv answer, size_t index)
{
	return json_at(answer, claim_name(index).text);
}
