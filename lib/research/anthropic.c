/*
 * The server searches within one turn, and pauses a long one for us to send it
 * back. The draft's progress is that turn's blocks so far.
 */
#include "llm/chat.h"
#include "research/history.h"
#include "research/methods.h"
#include "research/native.h"

#define SEARCH_TOOL "{\"type\":\"web_search_20250305\",\"name\":\"web_search\"}"

struct turn {
	struct draft *draft;
	size_t first;	      /* earlier blocks no longer fit the context */
	size_t thoughts_from; /* thoughts before this are not sent back */
};

static bool is_a(jv block, const char *type)
{
	return str_is(json_string_at(block, "type"), type);
}

/* The block whose `member` is the search's `id`. */
static jv block_with(jv blocks, const char *member, struct str id)
{
	for (size_t i = 0; i < json_length(blocks); i++)
		if (str_equal(json_string_at(json_item(blocks, i), member), id))
			return json_item(blocks, i);
	return jv_invalid();
}

static bool is_waiting(jv blocks, jv block)
{
	return is_a(block, "server_tool_use") &&
	       !jv_is_valid(block_with(blocks, "tool_use_id",
				       json_string_at(block, "id")));
}

static void note_search(struct draft *draft, jv result)
{
	struct str code = json_string_at(result, "content.error_code");
	jv use = block_with(draft->progress, "id",
			    json_string_at(result, "tool_use_id"));

	if (str_is(code, "max_uses_exceeded"))
		return;
	draft_note_call(draft,
			&(struct call_note){
				.tool = STR("search"),
				.query = json_string_at(use, "input.query"),
				.error = code,
				.is_fault = str_is(code, "too_many_requests") ||
					    str_is(code, "unavailable"),
			});
	native_see_all(draft, json_at(result, "content"));
}

static void take_blocks(struct draft *draft, jv blocks)
{
	for (size_t i = 0; i < json_length(blocks); i++) {
		jv block = json_item(blocks, i);

		json_append(&draft->progress, jv_copy(block));
		if (is_a(block, "web_search_tool_result"))
			note_search(draft, block);
		native_see_all(draft, json_at(block, "citations"));
	}
}

/* A search that is waiting would be run on resuming, so at the cap it goes. */
static jv blocks_to_send(const struct turn *turn)
{
	jv blocks = turn->draft->progress, sent = jv_array();

	for (size_t i = turn->first; i < json_length(blocks); i++) {
		jv block = json_item(blocks, i);

		if (draft_calls_left(turn->draft) || !is_waiting(blocks, block))
			json_append(&sent, jv_copy(block));
		if (i + 1 == turn->thoughts_from)
			sent = blocks_without_thoughts(sent);
	}
	return sent;
}

static jv messages_of(const struct turn *turn)
{
	jv messages = JV_ARRAY(llm_message("user", turn->draft->question));
	jv blocks = blocks_to_send(turn);

	if (!json_length(blocks)) {
		jv_free(blocks);
		return messages;
	}
	json_append(&messages,
		    JV_OBJECT(jv_string("role"), jv_string("assistant"),
			      jv_string("content"), blocks));
	if (!draft_calls_left(turn->draft))
		json_append(&messages,
			    llm_message("user", STR(HISTORY_TIME_TO_WRITE)));
	return messages;
}

static jv tool_members(const struct draft *draft)
{
	long left = draft_calls_left(draft);
	jv members = jv_object();

	if (!draft->research->depth)
		return members;

	jv tool = jv_parse(SEARCH_TOOL);

	/* It counts for each request, and may not be 0. */
	json_set(&tool, "max_uses", jv_number((double)MAX(left, 1)));
	json_set(&members, "tools", JV_ARRAY(tool));
	if (!left)
		json_set(&members, "tool_choice",
			 jv_parse("{\"type\":\"none\"}"));
	return members;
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

	take_blocks(draft, blocks);
	if (jv_get_kind(blocks) != JV_KIND_ARRAY)
		draft_fail(draft, "the provider answered with no message");
	else if (str_is(stop, "pause_turn") ||
		 (str_is(stop, "model_context_window_exceeded") &&
		  is_a(json_last(blocks), "web_search_tool_result")))
		draft_save(draft);
	else
		native_finish(draft,
			      JV_OBJECT(jv_string("content"),
					jv_copy(draft->progress)),
			      draft->reply.outcome == LLM_OK ? ENDING_COMPLETE
							     : ENDING_CUT_OFF);
}

void anthropic_write(struct draft *draft)
{
	struct turn turn = {draft};
	long turns_left = draft_calls_left(draft) + RESEARCH_SPARE_TURNS;

	if (!jv_is_valid(draft->progress))
		draft->progress = jv_array();
	while (!draft_is_over(draft) && turns_left) {
		draft_ask(draft, messages_of(&turn), tool_members(draft),
			  research_reply_tokens(draft->research));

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
