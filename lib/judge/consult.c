#include "judge/consult.h"

#include "judge/answer.h"

#define MAX_ASKS 3
/* What each further claim adds to the limit of a reply. */
#define AMPLE_ANSWER_TOKENS 400
/* Much beyond this, Anthropic answers only in a stream. */
#define MAX_REPLY_TOKENS 20000
#define REPLY_GROWTH 3

/* Of all that decides the answer, but for the claims that share the call. */
static struct digest cache_key(const struct consultant *consultant,
			       struct inquiry *inquiry)
{
	const struct provider *provider = llm_provider(consultant->llm);
	struct buf message = {0};

	prompt_message(&message, &inquiry, 1);

	struct digest key =
		DIGEST(str_of(provider->base_url),
		       str_of(provider->protocol->chat_path),
		       str_of(provider->model), str_of(consultant->effort),
		       buf_str(&consultant->prompts.system[inquiry->task]),
		       buf_str(&message));

	buf_release(&message);
	return key;
}

static void advance(const struct consultant *consultant,
		    struct inquiry *inquiry)
{
	if (inquiry->task == consultant->prompts.last)
		inquiry->settled = true;
	else
		inquiry->task++;
}

bool consult_cache(struct consultant *consultant, struct inquiry *inquiry)
{
	struct buf text = {0};

	for (bool found = true; found && !inquiry->settled;) {
		struct digest key = cache_key(consultant, inquiry);

		if (!cache_get(consultant->cache, &key, &text))
			break;

		jv answer = answer_parse(buf_str(&text));

		found = answer_read(answer, inquiry->task, &inquiry->question,
				    FLAW_STRAY_QUOTE,
				    &inquiry->judgment) <= FLAW_STRAY_QUOTE;
		if (found)
			advance(consultant, inquiry);
		jv_free(answer);
	}
	buf_release(&text);
	return inquiry->settled;
}

/* Keeps an answer, in the inquiry and the cache, if it is good enough. */
static enum flaw take_answer(struct consultant *consultant,
			     struct inquiry *inquiry, jv answer,
			     enum flaw tolerated)
{
	enum flaw flaw = answer_read(answer, inquiry->task, &inquiry->question,
				     tolerated, &inquiry->judgment);

	if (flaw > tolerated)
		return flaw;

	struct digest key = cache_key(consultant, inquiry);
	struct buf text = {0};

	json_dump(&text, jv_copy(answer));
	cache_put(consultant->cache, &key, buf_str(&text));
	buf_release(&text);
	advance(consultant, inquiry);
	return FLAW_NONE;
}

static void give_up(struct inquiry *inquiry, const struct llm_reply *reply)
{
	inquiry->judgment.verdict = VERDICT_ERROR;
	buf_add(&inquiry->judgment.reason, buf_str(&reply->error));
	inquiry->stopped = reply->outcome == LLM_STOPPED;
	inquiry->settled = true;
}

/* Release with end_chat(). */
static struct llm_chat begin_chat(struct consultant *consultant,
				  struct inquiry **inquiries, size_t count)
{
	struct buf message = {0};
	enum task task = inquiries[0]->task;
	long alone = consultant->reply_tokens;
	long together = alone + AMPLE_ANSWER_TOKENS * (long)(count - 1);

	prompt_message(&message, inquiries, count);

	struct llm_chat chat = {
		.system = buf_str(&consultant->prompts.system[task]),
		.messages = JV_ARRAY(llm_message("user", buf_str(&message))),
		.reply_tokens = MAX(alone, MIN(together, MAX_REPLY_TOKENS)),
		.schema = prompt_schema(task, count),
		.effort = consultant->effort,
		.repeatable = true,
	};

	buf_release(&message);
	return chat;
}

static void end_chat(struct llm_chat *chat, struct llm_reply *reply)
{
	jv_free(chat->messages);
	jv_free(chat->schema);
	llm_reply_release(reply);
}

void consult_together(struct consultant *consultant, struct inquiry **inquiries,
		      size_t count)
{
	struct llm_chat chat = begin_chat(consultant, inquiries, count);
	struct llm_reply reply = {0};
	bool answered = llm_chat(consultant->llm, &chat, &reply);
	jv answer = answer_parse(buf_str(&reply.text));

	for (size_t i = 0; i < count; i++) {
		struct inquiry *inquiry = inquiries[i];

		llm_usage_add(&inquiry->judgment.usage,
			      llm_usage_take(&reply.usage, count - i));
		if (answered)
			take_answer(consultant, inquiry,
				    prompt_answer_for(answer, i), FLAW_NONE);
		else if (reply.outcome == LLM_DRY_RUN)
			inquiry->settled = true;
		else if (reply.outcome == LLM_FAILED)
			give_up(inquiry, &reply);
	}
	jv_free(answer);
	end_chat(&chat, &reply);
}

/* Whether there is any point in asking again. */
static bool ask_once(struct consultant *consultant, struct inquiry *inquiry,
		     struct llm_chat *chat, enum flaw tolerated,
		     struct llm_reply *reply)
{
	llm_chat(consultant->llm, chat, reply);
	llm_usage_add(&inquiry->judgment.usage, reply->usage);

	bool is_no_answer = reply->outcome == LLM_REFUSED ||
			    reply->outcome == LLM_FILTERED ||
			    reply->outcome == LLM_CUT_OFF;

	/* The same request at temperature 0 would get the same answer. */
	if (is_no_answer)
		chat->repeatable = false;
	if (reply->outcome == LLM_CUT_OFF &&
	    chat->reply_tokens < MAX_REPLY_TOKENS)
		chat->reply_tokens = MIN(chat->reply_tokens * REPLY_GROWTH,
					 MAX_REPLY_TOKENS);
	if (reply->outcome == LLM_DRY_RUN)
		advance(consultant, inquiry);
	if (reply->outcome != LLM_OK)
		return is_no_answer;

	struct str text = buf_str(&reply->text);
	jv answer = answer_parse(text);
	enum flaw flaw = take_answer(consultant, inquiry, answer, tolerated);

	jv_free(answer);
	/* An empty turn would be refused. */
	if (flaw && str_trim(text).len) {
		json_append(&chat->messages, llm_message("assistant", text));
		json_append(
			&chat->messages,
			llm_message("user", str_of(flaws[flaw].correction)));
	}
	if (flaw)
		buf_puts(&reply->error, flaws[flaw].meaning);
	else if (reply->usage.output_tokens > consultant->reply_tokens)
		consultant->reply_tokens = chat->reply_tokens;
	return flaw;
}

static void do_task(struct consultant *consultant, struct inquiry *inquiry)
{
	struct llm_chat chat = begin_chat(consultant, &inquiry, 1);
	struct llm_reply reply = {0};
	int asks = 0;

	while (ask_once(consultant, inquiry, &chat,
			asks ? FLAW_STRAY_QUOTE : FLAW_NONE, &reply) &&
	       ++asks < MAX_ASKS)
		;
	if (asks == MAX_ASKS)
		buf_printf(&reply.error, " (asked %d times)", asks);
	if (reply.error.len)
		give_up(inquiry, &reply);
	end_chat(&chat, &reply);
}

void consult_alone(struct consultant *consultant, struct inquiry *inquiry)
{
	/* An equal pair may have been answered in the meantime. */
	while (!consult_cache(consultant, inquiry))
		do_task(consultant, inquiry);
}
