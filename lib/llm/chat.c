/* One turn of a chat: the request, and the text and the ending of the reply. */
#include "core/utf8.h"
#include "llm/llm.h"

#define MAX_QUOTED_CHARS 200
#define SMALLEST_CONTEXT 2048
#define CONTEXT_SLACK 2

static const struct ending {
	const char *word;
	enum llm_outcome outcome;
	const char *meaning;
} endings[] = {
	{"content_filter", LLM_FILTERED, "the provider withheld the answer"},
	{"refusal", LLM_REFUSED, "the model refused"},
	{"length", LLM_CUT_OFF, "the answer was cut off"},
	{"max_tokens", LLM_CUT_OFF, "the answer was cut off"},
	{"model_context_window_exceeded", LLM_CUT_OFF,
	 "the answer was cut off at the end of the model's context"},
};

static jv request_body(const struct provider *provider,
		       const struct llm_chat *chat)
{
	jv body = JSON_OBJECT(
		{"model", jv_string(provider->model)},
		{"max_tokens", jv_number((double)chat->reply_tokens)},
		{"temperature",
		 chat->repeatable ? jv_number(0) : jv_invalid()});

	body = jv_object_merge(body, provider->protocol->request(chat));
	if (!json_length(chat->tools)) {
		json_set(&body, "tools", jv_invalid());
		json_set(&body, "tool_choice", jv_invalid());
	}
	return body;
}

/* A server with no parser for its model's thoughts leaves them in the text. */
static struct str after_thoughts(struct str text)
{
	struct str closer = STR("</think>");
	size_t end = str_find(text, closer);

	if (end == NOT_FOUND || !str_starts(str_trim(text), "<think>"))
		return text;
	return str_trim(str_from(text, end + closer.len));
}

static void add_text(struct buf *out, jv content)
{
	buf_add(out, after_thoughts(json_string_at(content, "")));
	json_each(block, content)
		if (json_is(block, "type", "text"))
			buf_add(out, json_string_at(block, "text"));
}

static void read_ending(struct llm_reply *reply,
			const struct protocol *protocol)
{
	struct str detail = json_string_at(reply->body, protocol->refusal);
	struct str word =
		detail.len ? STR("refusal")
			   : json_string_at(reply->body, protocol->ending);

	for (size_t i = 0; i < COUNT(endings); i++) {
		if (!str_is_nocase(word, endings[i].word))
			continue;
		reply->outcome = endings[i].outcome;
		buf_printf(&reply->error, "%s%s%.*s", endings[i].meaning,
			   detail.len ? ": " : "",
			   STR_ARG(utf8_head(detail, MAX_QUOTED_CHARS)));
	}
}

static long count_words(struct str text)
{
	long words = 0;

	for (size_t i = 0; i < text.len; i++)
		words += text.ptr[i] == ' ' && str_at(text, i + 1) != ' ';
	return words;
}

/*
 * Ollama cuts an overlong prompt to its context, and answers as if it had read
 * all. The signs: it read fewer tokens than we sent words, or just the power of
 * two that contexts come in where we expected clearly more.
 */
static bool was_cut(const struct llm_chat *chat, long read)
{
	struct buf prompt = {0};

	if (read < SMALLEST_CONTEXT - CONTEXT_SLACK)
		return false;
	buf_add(&prompt, chat->system);
	json_dump(&prompt, jv_copy(chat->messages));

	long words = count_words(buf_str(&prompt));
	long expected = llm_estimate_tokens(buf_str(&prompt));
	long context = SMALLEST_CONTEXT;

	buf_release(&prompt);
	while (context < read)
		context *= 2;
	return read < words ||
	       (context - read <= CONTEXT_SLACK && expected > read + read / 8);
}

bool llm_chat(struct llm *llm, const struct llm_chat *chat,
	      struct llm_reply *reply)
{
	const struct provider *provider = llm_provider(llm);
	const struct protocol *protocol = provider->protocol;

	if (!llm_send(llm, protocol->chat_path, request_body(provider, chat),
		      reply))
		return false;

	long read = llm_usage_of(json_at(reply->body, "usage")).input_tokens;

	if (!provider->is_public && was_cut(chat, read)) {
		reply->outcome = LLM_TOO_LONG;
		buf_printf(&reply->error,
			   "%s read only %ld tokens of the prompt: give the "
			   "model a longer context",
			   provider->host, read);
		return false;
	}
	add_text(&reply->text, json_at(reply->body, protocol->content));
	read_ending(reply, protocol);
	return reply->outcome == LLM_OK;
}
