/* The draft's progress is the history, saved after each turn of the model. */
#include "research/history.h"
#include "research/methods.h"
#include "research/toolbox.h"
#include "text/pattern.h"

#define NOT_RUN "{\"error\": \"not run: there are no tool calls left\"}"

struct loop {
	struct draft *draft;
	const struct protocol *protocol;
	jv tools;
	long context;  /* in our estimate; it falls when the server complains */
	long overhead; /* the tokens of the prompt and the tools */
	bool insisted, bridged;
};

static void note_result(struct draft *draft, const struct tool_call *call)
{
	draft_note_call(draft, call->name, call->query, call->url,
			buf_str(&call->error), call->is_fault);
	for (struct str urls = buf_str(&call->urls); urls.len;)
		draft_see(draft, str_cut(&urls, '\n'));
	draft_see_in(draft, buf_str(&call->prose));
}

static struct tool_call call_of(jv asked)
{
	return (struct tool_call){
		.name = json_string_at(asked, "name"),
		.query = str_trim(json_string_at(asked, "input.query")),
		.url = str_trim(json_string_at(asked, "input.url")),
		.focus = json_string_at(asked, "input.focus"),
	};
}

static void add_result(jv *history, jv asked, struct str text, bool failed)
{
	jv result = llm_message("tool", text);

	json_set(&result, "tool_call_id",
		 json_of_str(json_string_at(asked, "id")));
	json_set(&result, "is_error", failed ? jv_true() : jv_invalid());
	json_append(history, result);
}

/* Every call gets an answer, as both protocols demand; not all are made. */
static void answer_calls(const struct loop *loop)
{
	struct draft *draft = loop->draft;
	jv asked = loop->protocol->calls(json_last(draft->progress));
	size_t made = MIN(json_length(asked), (size_t)draft_calls_left(draft));
	struct tool_call *calls = xcalloc(made, sizeof(*calls));

	for (size_t i = 0; i < made; i++)
		calls[i] = call_of(json_item(asked, i));
	toolbox_run(draft->research->toolbox, calls, made);
	for (size_t i = 0; i < made; i++) {
		note_result(draft, &calls[i]);
		add_result(&draft->progress, json_item(asked, i),
			   buf_str(&calls[i].text), calls[i].error.len);
		tool_call_release(&calls[i]);
	}
	for (size_t i = made; i < json_length(asked); i++)
		add_result(&draft->progress, json_item(asked, i), STR(NOT_RUN),
			   true);
	if (json_length(asked) && !draft_calls_left(draft))
		json_append(&draft->progress,
			    llm_message("user", STR(RESEARCH_TIME_TO_WRITE)));
	free(calls);
	jv_free(asked);
}

static long reply_tokens(const struct loop *loop)
{
	return MIN(research_reply_tokens(loop->draft->research),
		   loop->context / 4);
}

static long request_tokens(const struct loop *loop)
{
	return loop->overhead + llm_estimate_json(loop->draft->progress) +
	       reply_tokens(loop);
}

static bool make_room(struct loop *loop)
{
	if (request_tokens(loop) <= loop->context)
		return true;
	loop->draft->shortened = true;
	return history_shorten(&loop->draft->progress,
			       loop->context - loop->overhead -
				       reply_tokens(loop));
}

/* llama.cpp says that the context is full only by ending the answer early. */
static bool filled_context(struct loop *loop)
{
	struct llm_usage used = loop->draft->reply.usage;
	long context = used.input_tokens + used.output_tokens;
	long sent = request_tokens(loop) - reply_tokens(loop);

	if (loop->draft->reply.outcome != LLM_CUT_OFF || used.estimated ||
	    used.output_tokens >= MIN(reply_tokens(loop) / 2, context / 8) ||
	    json_length(loop->draft->progress) == 1)
		return false;
	loop->context = MIN(sent, loop->context * 3 / 4);
	return true;
}

/* Mistral's models take no message of the user's straight after a result. */
static bool bridge_roles(struct loop *loop)
{
	jv *history = &loop->draft->progress;
	size_t last = json_length(*history) - 1;

	if (loop->bridged || !last || draft_calls_left(loop->draft) ||
	    !draft_was_told(loop->draft, "role"))
		return false;
	json_append(history, jv_copy(json_item(*history, last)));
	*history = jv_array_set(*history, (int)last,
				llm_message("assistant", STR("Noted.")));
	return loop->bridged = true;
}

/* Under tool_choice none, llama.cpp passes a call on in the model's markup. */
static bool is_unparsed_call(const struct draft *draft)
{
	static struct pattern call = {"<tool_call>|\\[TOOL_CALLS\\]|<function=|"
				      "\\A\\s*\\{\"name\":"};

	return draft->research->depth && !draft_calls_left(draft) &&
	       pattern_find(&call, buf_str(&draft->reply.text), 0, NULL);
}

static void take_turn(struct loop *loop)
{
	struct draft *draft = loop->draft;
	struct str text = buf_str(&draft->reply.text);
	jv turn = loop->protocol->turn(draft->reply.body,
				       (size_t)draft->usage.calls);
	jv calls = loop->protocol->calls(turn);

	if (!jv_is_valid(turn)) {
		draft_fail(draft, "%s answered with no message",
			   llm_provider(draft->research->llm)->host);
	} else if (json_length(calls) && draft_calls_left(draft)) {
		json_append(&draft->progress, jv_copy(turn));
		draft_save(draft);
	} else if ((json_length(calls) || is_unparsed_call(draft)) &&
		   !loop->insisted) {
		loop->insisted = true;
	} else if (draft->reply.outcome == LLM_CUT_OFF) {
		draft_finish(draft, without_broken_link(text), LLM_CUT_OFF);
	} else {
		draft_finish(draft, text, LLM_OK);
	}
	jv_free(calls);
	jv_free(turn);
}

static void step(struct loop *loop)
{
	struct draft *draft = loop->draft;
	struct toolbox *toolbox = draft->research->toolbox;

	if (!toolbox_broken(toolbox))
		answer_calls(loop);
	if (toolbox_broken(toolbox)) {
		draft_fail(draft, "%s", toolbox_broken(toolbox));
		draft->error_is_told = true;
		return;
	}
	if (!make_room(loop)) {
		draft_fail(draft,
			   "the prompt, the question and one round of calls "
			   "do not fit the model's context");
		return;
	}

	/* Ollama ignores tool_choice, so insisting takes the tools away. */
	bool disarms = loop->insisted && loop->protocol == &protocol_openai;

	draft_ask(draft, loop->protocol->messages(draft->progress),
		  disarms ? jv_invalid() : loop->tools, reply_tokens(loop));

	enum llm_outcome outcome = draft->reply.outcome;

	if (outcome == LLM_TOO_LONG)
		loop->context = request_tokens(loop) * 3 / 4;
	else if (filled_context(loop) || bridge_roles(loop))
		return;
	else if (outcome == LLM_OK || outcome == LLM_CUT_OFF)
		take_turn(loop);
	else
		draft_end_with_reply(draft);
}

void loop_write(struct draft *draft)
{
	const struct research *research = draft->research;
	struct loop loop = {
		.draft = draft,
		.protocol = llm_provider(research->llm)->protocol,
		.tools = toolbox_definitions(),
		.context = research->context,
	};

	loop.overhead = llm_estimate_tokens(buf_str(&research->prompt)) +
			llm_estimate_json(loop.tools);
	if (!json_length(draft->progress)) {
		jv_free(draft->progress);
		draft->progress =
			JV_ARRAY(llm_message("user", draft->question));
	}
	while (!draft_is_over(draft))
		step(&loop);
	jv_free(loop.tools);
}
