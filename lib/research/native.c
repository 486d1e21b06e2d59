/* What the providers' own searches have in common. */
#include "markdown/reply.h"
#include "research/methods.h"

void native_see_all(struct draft *draft, jv items)
{
	json_each(item, items)
		draft_see(draft, json_string_at(item, "url"));
}

/* The text that was being written lies at the end of each list on the way. */
static jv with_mended_end(jv value)
{
	static const char *const lists[] = {"output", "content"};
	struct str text = json_string_at(value, "text");

	for (size_t i = 0; i < COUNT(lists); i++) {
		jv list = json_at(value, lists[i]);
		size_t count = json_length(list);

		if (!count)
			continue;

		jv last = with_mended_end(jv_copy(json_item(list, count - 1)));

		json_set(&value, lists[i],
			 jv_array_set(jv_copy(list), (int)count - 1, last));
	}
	if (text.len)
		json_set(&value, "text",
			 json_of_str(without_broken_link(text)));
	return value;
}

void native_finish(struct draft *draft, jv reply, enum llm_outcome outcome)
{
	struct buf text = {0}, article = {0};

	json_dump(&text,
		  outcome == LLM_CUT_OFF ? with_mended_end(reply) : reply);
	/* A reply with no answer in it has no shape, and leaves this empty. */
	reply_to_markdown(buf_str(&text), &article);
	draft_finish(draft, buf_str(&article), outcome);
	buf_release(&article);
	buf_release(&text);
}
