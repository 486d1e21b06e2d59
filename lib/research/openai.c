/*
 * A response is made in the background, since a deep one outlasts any request.
 * The draft's progress is its id, so a later run collects it without paying.
 */
#include <unistd.h>

#include "core/clock.h"
#include "core/utf8.h"
#include "net/url.h"
#include "research/methods.h"

#define FIRST_PAUSE_US 100000
#define LONGEST_PAUSE_US 5000000
#define LONGEST_JOB_HOURS 4
#define MAX_MESSAGE_CHARS 400

/* What we can do without, where a server or an account refuses it. */
static const char *const optional[] = {"background", "include"};

static jv request_of(const struct draft *draft)
{
	const struct research *research = draft->research;
	jv request = JSON_OBJECT(
		{"background", jv_true()},
		{"model", jv_string(llm_provider(research->llm)->model)},
		{"instructions", json_of_str(buf_str(&research->prompt))},
		{"input", json_of_str(draft->question)});

	if (research->reply_tokens)
		json_set(&request, "max_output_tokens",
			 jv_number((double)research->reply_tokens));
	if (research->effort)
		json_set(&request, "reasoning",
			 JSON_OBJECT({"effort", jv_string(research->effort)}));
	if (!research->depth)
		return request;
	json_set(&request, "tools", jv_parse("[{\"type\":\"web_search\"}]"));
	json_set(&request, "max_tool_calls",
		 jv_number((double)research->depth));
	json_set(&request, "include",
		 jv_parse("[\"web_search_call.action.sources\"]"));
	return request;
}

static bool drop_refused(const struct draft *draft, jv *request)
{
	for (size_t i = 0; i < COUNT(optional); i++) {
		if (draft_was_told(draft, optional[i]) &&
		    jv_is_valid(json_at(*request, optional[i]))) {
			json_set(request, optional[i], jv_invalid());
			return true;
		}
	}
	return false;
}

static bool is_running(const struct llm_reply *reply)
{
	return reply->outcome == LLM_OK &&
	       (json_is(reply->body, "status", "queued") ||
		json_is(reply->body, "status", "in_progress"));
}

static void start(struct draft *draft)
{
	jv request = request_of(draft);

	do {
		llm_send(draft->research->llm, "/responses", jv_copy(request),
			 &draft->reply);
		draft->usage.calls += draft->reply.usage.calls;
	} while (drop_refused(draft, &request));
	jv_free(request);
	if (is_running(&draft->reply)) {
		jv_free(draft->progress);
		draft->progress =
			json_of_str(json_string_at(draft->reply.body, "id"));
		draft_save(draft);
	}
}

static void poll_job(struct draft *draft)
{
	struct buf path = {0};

	buf_puts(&path, "/responses/");
	url_escape(&path, json_string_at(draft->progress, ""));
	/* What is included is chosen anew by each request. */
	if (draft->research->depth)
		buf_puts(&path,
			 "?include%5B%5D=web_search_call.action.sources");
	llm_send(draft->research->llm, buf_cstr(&path), jv_invalid(),
		 &draft->reply);
	buf_release(&path);
}

static void await_job(struct draft *draft)
{
	double deadline = clock_seconds() + LONGEST_JOB_HOURS * 3600;

	for (useconds_t pause = FIRST_PAUSE_US;
	     is_running(&draft->reply) && clock_seconds() < deadline;
	     pause = MIN(pause * 2, LONGEST_PAUSE_US)) {
		usleep(pause);
		poll_job(draft);
	}
}

static void note_call(struct draft *draft, jv item)
{
	struct str action = json_string_at(item, "action.type");
	struct str url = json_string_at(item, "action.url");
	jv sources = json_at(item, "action.sources");
	bool failed = json_is(item, "status", "failed");

	/* An attempt beyond the cap is listed, but never gets an ending. */
	if (!draft_calls_left(draft) && !json_is(item, "status", "completed"))
		return;
	if (!failed) {
		draft_see(draft, url);
		draft->saw_more |= !url.len && !jv_is_valid(sources);
	}
	native_see_all(draft, sources);
	draft_note_call(draft, action.len ? action : STR("search"),
			json_string_at(item, "action.query"), url,
			failed ? STR("the provider's tool failed") : STR(""),
			failed && !url.len);
}

/* Notes the calls and the cited pages, and returns whether it refused. */
static bool read_output(struct draft *draft, jv output)
{
	bool refused = false;

	json_each(item, output) {
		if (json_is(item, "type", "web_search_call"))
			note_call(draft, item);
		json_each(part, json_at(item, "content")) {
			refused |= json_is(part, "type", "refusal");
			native_see_all(draft, json_at(part, "annotations"));
		}
	}
	return refused;
}

static void conclude(struct draft *draft, jv response)
{
	struct str status = json_string_at(response, "status");
	struct str reason =
		json_string_at(response, "incomplete_details.reason");
	struct str message = json_string_at(response, "error.message");
	jv output = json_at(response, "output");

	if (read_output(draft, output))
		draft_finish(draft, STR(""), LLM_REFUSED);
	else if (str_is(reason, "max_output_tokens"))
		native_finish(draft, jv_copy(response), LLM_CUT_OFF);
	else if (str_is(status, "completed") && json_length(output))
		native_finish(draft, jv_copy(response), LLM_OK);
	else
		draft_fail(draft, "the provider's response is %.*s%s%.*s",
			   STR_ARG(status.len ? status : STR("unreadable")),
			   message.len || reason.len ? ": " : "",
			   STR_ARG(utf8_head(message.len ? message : reason,
					     MAX_MESSAGE_CHARS)));
	if (draft->error.len)
		draft_discard(draft);
}

void openai_write(struct draft *draft)
{
	struct llm_reply *reply = &draft->reply;
	bool resumed = json_string_at(draft->progress, "").len;

	if (resumed)
		poll_job(draft);
	if (!resumed || reply->outcome == LLM_REJECTED)
		start(draft);
	await_job(draft);

	struct llm_usage tokens = reply->usage;

	tokens.calls = 0;
	llm_usage_add(&draft->usage, tokens);
	if (is_running(reply))
		draft_fail(draft,
			   "the provider is still at work after %d hours",
			   LONGEST_JOB_HOURS);
	else if (reply->outcome == LLM_OK)
		conclude(draft, reply->body);
	else
		draft_end_with_reply(draft);
}
