#include "research/writer.h"

#include <unistd.h>

#include "core/embed.h"
#include "fetch/options.h"
#include "llm/wording.h"
#include "research/methods.h"
#include "research/toolbox.h"

#define CACHE_SECTION "reports"
#define CLAIM_PAUSE_US 100000

EMBED(built_in_prompt, "lib/research/prompt.txt")

static void load_prompt(struct research *research, const char *path)
{
	struct str slot = STR("{depth}"), rest;
	struct buf text = {0};

	wording_load(&text, "prompt", path, built_in_prompt());
	rest = str_of(buf_cstr(&text));
	research->prompt_hash = digest_of(rest);
	for (size_t at; (at = str_find(rest, slot)) != NOT_FOUND;
	     rest = str_from(rest, at + slot.len))
		buf_printf(&research->prompt, "%.*s%ld",
			   STR_ARG(str_slice(rest, 0, at)), research->depth);
	buf_add(&research->prompt, rest);
	buf_release(&text);
}

void research_open(struct research *research, const char *prompt_path)
{
	load_prompt(research, prompt_path);
	research->llm = llm_open(research->model);
	if (!research->llm)
		diag_usage("unknown model '%s': expected openai:MODEL or "
			   "anthropic:MODEL",
			   research->model);
	research->write =
		research->searxng ? loop_write
		: llm_provider(research->llm)->protocol == &protocol_openai
			? openai_write
			: anthropic_write;
	if (research->searxng)
		research->toolbox = toolbox_open(research->searxng,
						 (size_t)research->page_chars);
	research->cache = cache_open(fetch_options.cache, CACHE_SECTION);
}

void research_close(struct research *research)
{
	cache_close(research->cache);
	if (research->toolbox)
		toolbox_close(research->toolbox);
	llm_close(research->llm);
	buf_release(&research->prompt);
}

/* The members that say how a report is written, for the caller to free. */
static jv conditions_of(const struct research *research)
{
	double trial = (double)research->trial;

	return JSON_OBJECT(
		{"model", jv_string(research->model)},
		{"depth", jv_number((double)research->depth)},
		{"search", jv_string(research->searxng ? "searxng" : "native")},
		{"prompt_hash",
		 json_of_str(digest_short(&research->prompt_hash))},
		{"effort", json_of_given(str_of(research->effort))},
		{"trial", trial > 0 ? jv_number(trial) : jv_invalid()});
}

/* Consumes `members`. */
static void set_members(struct record *record, jv members)
{
	jv_object_foreach(members, key, value) {
		record_set(record, jv_string_value(key), value);
		jv_free(key);
	}
	jv_free(members);
}

bool research_wrote(const struct research *research, struct record *record)
{
	jv conditions = conditions_of(research);
	bool same = true;

	jv_object_foreach(conditions, key, value) {
		same &= jv_equal(record_get(record, jv_string_value(key)),
				 value) != 0;
		jv_free(key);
	}
	jv_free(conditions);
	return same;
}

/* Waits for any other thread or process that is writing the same report. */
static void obtain(struct draft *draft)
{
	struct cache *own_handle =
		cache_open(fetch_options.cache, CACHE_SECTION);

	while (!cache_claim(own_handle, &draft->key))
		usleep(CLAIM_PAUSE_US);
	draft_load(draft);
	if (!draft_is_over(draft))
		draft->research->write(draft);
	cache_close(own_handle);
}

void research_answer(const struct research *research, struct record *question)
{
	static const char *const outdated[] = {
		"effort", "trial", "ending", "shortened", "error", "urls_seen"};
	struct draft draft;

	draft_init(&draft, research, record_string(question, "prompt"));
	obtain(&draft);
	for (size_t i = 0; i < COUNT(outdated); i++)
		record_delete(question, outdated[i]);
	set_members(question, conditions_of(research));
	set_members(question, draft_result(&draft));
	if (draft.error.len && !draft.error_is_told)
		record_fail(question, "%s", buf_cstr(&draft.error));
	if (record_number(question, "tool_calls", 0) > (double)research->depth)
		diag_note("%s:%zu: the provider made more calls than --depth "
			  "allows",
			  question->file, question->line);
	draft_release(&draft);
}

void research_plan(const struct research *research, struct record *question,
		   struct plan *plan)
{
	bool takes_one_call = research->write == openai_write;
	struct draft draft;

	draft_init(&draft, research, record_string(question, "prompt"));
	draft_load(&draft);
	plan->questions++;
	if (draft_is_over(&draft)) {
		plan->finished++;
	} else {
		long left = draft_calls_left(&draft);

		/* A started job needs no call, unless it has expired. */
		plan->min_calls +=
			!takes_one_call || !jv_is_valid(draft.progress);
		plan->max_calls +=
			takes_one_call ? 1 : left + RESEARCH_SPARE_TURNS;
		plan->max_tool_calls += left;
	}
	draft_release(&draft);
}

void research_write_plan(const struct research *research,
			 const struct plan *plan)
{
	struct record *record = record_new();

	record_set_string(record, "type", STR("plan"));
	set_members(record, conditions_of(research));
	set_members(
		record,
		JSON_OBJECT({"questions", jv_number((double)plan->questions)},
			    {"finished", jv_number((double)plan->finished)},
			    {"min_calls", jv_number((double)plan->min_calls)},
			    {"max_calls", jv_number((double)plan->max_calls)},
			    {"max_tool_calls",
			     jv_number((double)plan->max_tool_calls)}));
	record_write(record);
	record_free(record);
}
