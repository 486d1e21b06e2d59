/*
 * The server searches within one turn, and pauses a long one for us to send it
 * back. The draft's progress is that turn's blocks so far.
 */
#include "research/methods.h"

struct turn {
	struct draft *draft;
	size_t first;	      /* earlier blocks no longer fit the context */
	size_t thoughts_from; /* thoughts before this are not sent back */
};

static bool is_a(jv block, const char *type)
{
	return json_is(block, "type", type);
}

/*
 * The nearest block whose `member` is a search's `id`, going from `from` by
 * `step`. A search and its result lie close together.
 */
static jv block_with(jv blocks, size_t from, int step, const char *member,
		     struct str id)
{
	for (size_t i = from; i < json_length(blocks); i += (size_t)step)
		if (str_equal(json_string_at(json_item(blocks, i), member), id))
			return json_item(blocks, i);
	return jv_invalid();
}

static bool is_waiting(jv blocks, size_t index)
{
	jv block = json_item(blocks, index);

	return is_a(block, "server_tool_use") &&
	       !jv_is_valid(block_with(blocks, index, 1, "tool_use_id",
				       json_string_at(block, "id")));
}

static void note_search(struct draft *draft, jv result)
{
	struct str code = json_string_at(result, "content.error_code");
	jv use = block_with(draft->progress, json_length(draft->progress) - 1,
			    -1, "id", json_string_at(result, "tool_use_id"));

	if (str_is(code, "max_uses_exceeded"))
		return;
	draft_note_call(draft, STR("search"),
			json_string_at(use, "input.query"), STR(""), code,
			str_is(code, "too_many_requests") ||
				str_is(code, "unavailable"));
	native_see_all(draft, json_at(result, "content"));
}

static jv messages_of(const struct turn *turn)
{
	jv messages = JV_ARRAY(llm_message("user", turn->draft->question));
	jv blocks = turn->draft->progress, sent = jv_array();
	bool at_cap = !draft_calls_left(turn->draft);

	/* A search that is waiting would be run on resuming. */
	for (size_t i = turn->first; i < json_length(blocks); i++) {
		jv block = json_item(blocks, i);

		if ((i >= turn->thoughts_from || !llm_is_thought(block)) &&
		    !(at_cap && is_waiting(blocks, i)))
			json_append(&sent, jv_copy(block));
	}
	if (!json_length(sent)) {
		jv_free(sent);
		return messages;
	}
	json_append(&messages, JSON_OBJECT({"role", jv_string("assistant")},
					   {"content", sent}));
	if (at_cap)
		json_append(&messages,
			    llm_message("user", STR(RESEARCH_TIME_TO_WRITE)));
	return messages;
}

static void ask(const struct turn *turn)
{
	struct draft *draft = turn->draft;
	/* It counts for each request, and may not be 0. */
	long uses = MAX(draft_calls_left(draft), 1);
	jv search = JSON_OBJECT({"type", jv_string("web_search_20250305")},
				{"name", jv_string("web_search")},
				{"max_uses", jv_number((double)uses)});
	jv tools = JV_ARRAY(search);

	draft_ask(draft, messages_of(turn), tools,
		  research_reply_tokens(draft->research));
	jv_free(tools);
}

/* Leaves out the older half, up to where no search lacks its result. */
static bool forget_half(struct turn *turn)
{
	jv blocks = turn->draft->progress;
	size_t count = json_length(blocks), cut = turn->first;
	long open = 0;

	for (size_t i = turn->first; i < count && cut * 2 < turn->first + count;
	     i++) {
		bool is_result =
			is_a(json_item(blocks, i), "web_search_tool_result");

		open += is_a(json_item(blocks, i), "server_tool_use") -
			is_result;
		if (is_result && !open)
			cut = i + 1;
	}
	if (cut == turn->first)
		return false;
	turn->first = cut;
	turn->thoughts_from = count;
	return turn->draft->shortened = true;
}

/* Newer models bind a thought to the tools, whose `max_uses` we must change. */
static bool forget_thoughts(struct turn *turn)
{
	size_t count = json_length(turn->draft->progress);

	if (turn->thoughts_from == count ||
	    !draft_was_told(turn->draft, "signature"))
		return false;
	turn->thoughts_from = count;
	return true;
}

static void take_reply(struct turn *turn)
{
	struct draft *draft = turn->draft;
	struct str stop = json_string_at(draft->reply.body, "stop_reason");
	jv blocks = json_at(draft->reply.body, "content");

	json_each(block, blocks) {
		json_append(&draft->progress, jv_copy(block));
		if (is_a(block, "web_search_tool_result"))
			note_search(draft, block);
		native_see_all(draft, json_at(block, "citations"));
	}
	if (jv_get_kind(blocks) != JV_KIND_ARRAY)
		draft_fail(draft, "the provider answered with no message");
	else if (str_is(stop, "pause_turn") ||
		 (str_is(stop, "model_context_window_exceeded") &&
		  is_a(json_last(blocks), "web_search_tool_result")))
		draft_save(draft);
	else
		native_finish(
			draft,
			JSON_OBJECT({"content", jv_copy(draft->progress)}),
			draft->reply.outcome);
}

void anthropic_write(struct draft *draft)
{
	struct turn turn = {draft};
	long turns_left = draft_calls_left(draft) + RESEARCH_SPARE_TURNS;

	if (!json_length(draft->progress)) {
		jv_free(draft->progress);
		draft->progress = jv_array();
	}
	while (!draft_is_over(draft) && turns_left) {
		ask(&turn);

		enum llm_outcome outcome = draft->reply.outcome;

		if (outcome == LLM_OK || outcome == LLM_CUT_OFF) {
			take_reply(&turn);
			turns_left--;
		} else if (outcome == LLM_TOO_LONG ? !forget_half(&turn)
						   : !forget_thoughts(&turn)) {
			draft_end_with_reply(draft);
		}
	}
	if (!draft_is_over(draft))
		draft_fail(draft,
			   "the provider pauses the turn again and again");
}
