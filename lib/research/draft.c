#include "research/draft.h"

#include <stdio.h>

#include "text/pattern.h"

static const char *const ending_names[] = {
	[LLM_OK] = "complete",
	[LLM_CUT_OFF] = "cut_off",
	[LLM_REFUSED] = "refused",
};

/* Parentheses belong to it only in pairs, and it ends before punctuation. */
static struct pattern any_url = {
	"(?i)https?://"
	"(?:[.,;:!?']*+(?:[^\\s<>\"()\\[\\].,;:!?'，。；：、（）]++|"
	"\\([^\\s()]*+\\)))++"};

/* Everything that could change the report, and nothing else. */
static struct digest key_of(const struct research *run, struct str question)
{
	char numbers[128];

	snprintf(numbers, sizeof(numbers), "%ld %ld %ld %ld %ld", run->depth,
		 run->trial, run->reply_tokens, run->searxng ? run->context : 0,
		 run->searxng ? run->page_chars : 0);
	return DIGEST(str_of(run->model),
		      str_of(llm_provider(run->llm)->base_url),
		      run->searxng ? STR("searxng") : STR("native"),
		      str_of(run->effort), str_of(numbers),
		      buf_str(&run->prompt), question);
}

void draft_init(struct draft *draft, const struct research *research,
		struct str question)
{
	*draft = (struct draft){
		.research = research,
		.question = question,
		.key = key_of(research, question),
		.calls = jv_array(),
		.seen = jv_object(),
	};
	draft_see_in(draft, question);
}

void draft_release(struct draft *draft)
{
	jv_free(draft->progress);
	jv_free(draft->calls);
	jv_free(draft->seen);
	jv_free(draft->report);
	buf_release(&draft->first_fault);
	buf_release(&draft->error);
	llm_reply_release(&draft->reply);
}

/* Adds what was done and spent to `object`, which it consumes. */
static jv with_accounts(const struct draft *draft, jv object)
{
	jv usage = llm_usage_json(draft->usage);

	json_set(&usage, "calls", jv_number((double)draft->usage.calls));
	json_set(&object, "tool_calls",
		 jv_number((double)json_length(draft->calls)));
	json_set(&object, "usage", usage);
	if (draft->shortened)
		json_set(&object, "shortened", jv_true());
	json_set(&object, "calls", jv_copy(draft->calls));
	if (!draft->saw_more)
		json_set(&object, "urls_seen",
			 jv_keys_unsorted(jv_copy(draft->seen)));
	return object;
}

static void resume(struct draft *draft, jv entry)
{
	draft->progress = jv_copy(json_at(entry, "progress"));
	json_each(call, json_at(entry, "calls"))
		json_append(&draft->calls, jv_copy(call));
	json_each(url, json_at(entry, "urls_seen"))
		draft_see(draft, json_string_at(url, ""));
	draft->shortened = json_true_at(entry, "shortened");
	draft->usage = llm_usage_of(json_at(entry, "usage"));
	draft->usage.calls = json_count_at(entry, "usage.calls");
}

void draft_load(struct draft *draft)
{
	struct buf text = {0};

	cache_get(draft->research->cache, &draft->key, &text);

	jv entry = json_parse(buf_str(&text));

	if (json_string_at(entry, "article").ptr)
		draft->report = jv_copy(entry);
	else if (jv_is_valid(json_at(entry, "progress")))
		resume(draft, entry);
	jv_free(entry);
	buf_release(&text);
}

static void store(const struct draft *draft, jv entry)
{
	struct buf text = {0};

	json_dump(&text, entry);
	cache_put(draft->research->cache, &draft->key, buf_str(&text));
	buf_release(&text);
}

void draft_save(const struct draft *draft)
{
	if (!draft->faults)
		store(draft,
		      with_accounts(draft,
				    JSON_OBJECT({"progress",
						 jv_copy(draft->progress)})));
}

void draft_discard(const struct draft *draft)
{
	store(draft, jv_object());
}

long draft_calls_left(const struct draft *draft)
{
	return MAX(draft->research->depth - (long)json_length(draft->calls), 0);
}

void draft_note_call(struct draft *draft, struct str tool, struct str query,
		     struct str url, struct str error, bool is_fault)
{
	json_append(&draft->calls,
		    JSON_OBJECT({"tool", json_of_given(tool)},
				{"query", json_of_given(query)},
				{"url", json_of_given(url)},
				{"error", json_of_given(error)}));
	if (is_fault && draft->faults++ == 0)
		buf_add(&draft->first_fault, error);
}

void draft_see(struct draft *draft, struct str url)
{
	if (url.len)
		draft->seen =
			jv_object_set(draft->seen, json_of_str(url), jv_true());
}

void draft_see_in(struct draft *draft, struct str text)
{
	for (struct match url = {0};
	     pattern_find(&any_url, text, url.end, &url);)
		draft_see(draft, url.group[0]);
}

void draft_ask(struct draft *draft, jv messages, jv tools, long reply_tokens)
{
	struct llm_chat chat = {
		.system = buf_str(&draft->research->prompt),
		.messages = messages,
		.reply_tokens = reply_tokens,
		.effort = draft->research->effort,
		.tools = draft->research->depth ? tools : jv_invalid(),
		.forbids_calls = !draft_calls_left(draft),
	};

	llm_chat(draft->research->llm, &chat, &draft->reply);
	llm_usage_add(&draft->usage, draft->reply.usage);
	jv_free(messages);
}

void draft_finish(struct draft *draft, struct str article,
		  enum llm_outcome outcome)
{
	size_t calls = json_length(draft->calls);
	bool cites = pattern_find(&any_url, article, 0, NULL);
	/* The limit went on reasoning rather than on an uncited ramble. */
	bool had_no_room = outcome == LLM_CUT_OFF && !cites &&
			   llm_estimate_tokens(article) <=
				   draft->reply.usage.output_tokens / 2;

	if (draft->faults && (!cites || draft->faults * 2 > calls)) {
		draft_fail(draft,
			   "%zu of %zu tool calls failed through no fault of "
			   "the model's: %s",
			   draft->faults, calls, buf_cstr(&draft->first_fault));
	} else if (had_no_room) {
		draft_fail(draft, "the answer was cut off before there was a "
				  "report; raise --reply-tokens");
	} else {
		jv report = with_accounts(
			draft, JSON_OBJECT({"ending",
					    jv_string(ending_names[outcome])}));

		json_set(&report, "article", json_of_str(article));
		store(draft, jv_copy(report));
		draft->report = report;
	}
}

void draft_end_with_reply(struct draft *draft)
{
	struct llm_reply *reply = &draft->reply;

	if (reply->outcome == LLM_REFUSED) {
		draft_finish(draft, STR(""), LLM_REFUSED);
		return;
	}
	draft_fail(draft, "%s", buf_cstr(&reply->error));
	draft->error_is_told = reply->outcome == LLM_STOPPED;
}

bool draft_was_told(const struct draft *draft, const char *words)
{
	return draft->reply.outcome == LLM_REJECTED &&
	       str_find_nocase(buf_str(&draft->reply.error), str_of(words)) !=
		       NOT_FOUND;
}

jv draft_result(const struct draft *draft)
{
	if (jv_is_valid(draft->report))
		return jv_copy(draft->report);

	jv result = with_accounts(draft, jv_object());

	json_set(&result, "article", jv_null());
	json_set(&result, "error", json_of_str(buf_str(&draft->error)));
	return result;
}

struct str without_broken_link(struct str text)
{
	static struct pattern broken = {"(?i)(?:\\(?\\[[^\\]\\n]{0,300}\\]\\()?"
					"https?://[^\\s)]*+(*SKIP)\\z"};
	struct match link;

	return pattern_find(&broken, text, 0, &link)
		       ? str_slice(text, 0, link.start)
		       : text;
}
