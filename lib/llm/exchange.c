#include "llm/exchange.h"

#include "core/utf8.h"
#include "llm/wait.h"

#define MAX_REPLY_MIB 32
#define MAX_MESSAGE_CHARS 400
/*
 * Local servers are given words such as "ollama" for a key. Striking those from
 * an answer would damage it; from an error, it costs nothing.
 */
#define SHORTEST_KEY_IN_ANSWER 12
#define SHORTEST_KEY_IN_ERROR 4

static bool strike(struct buf *text, struct str key)
{
	bool found = false;

	for (char *at = text->ptr;
	     at && (at = memmem(at, text->len - (size_t)(at - text->ptr),
				key.ptr, key.len));
	     at += key.len) {
		memset(at, '*', key.len);
		found = true;
	}
	return found;
}

static jv parse_without_key(struct buf *text, struct str key)
{
	jv body = json_parse(buf_str(text));

	if (key.len < SHORTEST_KEY_IN_ANSWER || !jv_is_valid(body))
		return body;
	/* As we write it, since the server may have escaped some of the key. */
	text->len = 0;
	json_dump(text, jv_copy(body));
	if (!strike(text, key))
		return body;
	jv_free(body);
	return json_parse(buf_str(text));
}

static void describe(struct buf *out, const struct provider *provider,
		     const struct failure *failure)
{
	struct buf message = {0};

	buf_printf(out, "%s answered ", provider->host);
	if (failure->status / 100 == 2)
		buf_puts(out, failure->message.len ? "with an error"
						   : "with no usable reply");
	else
		buf_printf(out, "%d", failure->status);
	if (failure->status / 100 == 3)
		buf_puts(out,
			 ", a redirect, which we do not follow with a key");
	buf_add(&message, str_trim(failure->message));
	if (strlen(provider->key) >= SHORTEST_KEY_IN_ERROR)
		strike(&message, str_of(provider->key));
	if (message.len)
		buf_printf(out, ": %.*s",
			   STR_ARG(utf8_head(buf_str(&message),
					     MAX_MESSAGE_CHARS)));
	if (failure->kind == FAILURE_KEY)
		buf_printf(out, " (check %s)",
			   provider->protocol->key_variable);
	if (failure->kind == FAILURE_ADDRESS)
		buf_printf(out, " (check %s and the model's name)",
			   provider->protocol->url_variable);
	buf_release(&message);
}

/* The server's own advice outranks its status, but not a lack of money. */
static enum failure_kind advised(enum failure_kind kind,
				 struct str should_retry)
{
	if (str_is(should_retry, "true") && kind == FAILURE_REJECTED)
		return FAILURE_PASSING;
	if (str_is(should_retry, "false") && failure_may_pass(kind))
		return FAILURE_REJECTED;
	return kind;
}

static struct exchange read_answer(const struct provider *provider,
				   struct http_reply *answer, bool is_get,
				   struct llm_reply *reply)
{
	if (answer->cut) {
		buf_printf(&reply->error,
			   "%s answered with more than the limit of %d MiB",
			   provider->host, MAX_REPLY_MIB);
		return (struct exchange){FAILURE_REJECTED, .lost = true};
	}
	reply->body = parse_without_key(&answer->body, str_of(provider->key));

	struct failure failure = failure_of(answer->status, reply->body);

	/* A stored result that has expired says nothing of the address. */
	if (is_get && answer->status == 404)
		failure.kind = FAILURE_REJECTED;
	if (failure.kind)
		describe(&reply->error, provider, &failure);
	return (struct exchange){
		.kind = advised(failure.kind,
				http_header(answer, "x-should-retry")),
		.quirks = failure.quirks,
		.lost = answer->status / 100 == 2 && !jv_is_valid(reply->body),
		.asked_wait =
			failure.wait > 0 ? failure.wait : wait_asked(answer),
		.rest = wait_for_allowance(answer),
	};
}

static struct exchange read_silence(const struct provider *provider,
				    const struct http_reply *answer,
				    struct llm_reply *reply)
{
	buf_printf(&reply->error, "no answer from %s: %s", provider->host,
		   answer->detail);
	return (struct exchange){
		.kind = answer->state == STATE_BAD_URL ? FAILURE_ADDRESS
						       : FAILURE_PASSING,
		.timed_out = answer->state == STATE_TIMEOUT,
		.lost = answer->state == STATE_TIMEOUT ||
			answer->status / 100 == 2,
		.asked_wait = -1,
	};
}

struct exchange exchange_make(struct http *http,
			      const struct provider *provider, const char *path,
			      struct str body, struct llm_reply *reply)
{
	char *url = xasprintf("%s%s", provider->base_url, path);
	struct http_request request = {
		.url = url,
		.body = body,
		.headers = (const char *const *)provider->headers,
		.accept = "application/json",
		.unfollowed = true,
		.allow_private = true,
		.timeout = llm_settings.timeout,
		.max_bytes = (size_t)MAX_REPLY_MIB << 20,
	};
	struct http_reply *answer = http_perform(http, &request);

	jv_free(reply->body);
	reply->body = jv_invalid();
	reply->error.len = 0;

	struct exchange exchange =
		answer->state == STATE_OK
			? read_answer(provider, answer, !body.ptr, reply)
			: read_silence(provider, answer, reply);

	http_reply_free(answer);
	free(url);
	return exchange;
}
