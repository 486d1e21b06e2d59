#include "llm/chat.h"

#include "core/utf8.h"

#define MAX_QUOTED_CHARS 200
#define SMALLEST_CONTEXT 2048
#define CONTEXT_SLACK 2

static const struct ending {
	const char *word;
	enum llm_outcome outcome;
	const char *meaning;
} endings[] = {
	{"content_filter", LLM_REFUSED, "the provider withheld the answer"},
	{"refusal", LLM_REFUSED, "the model refused"},
	{"length", LLM_CUT_OFF, "the answer was cut off"},
	{"max_tokens", LLM_CUT_OFF, "the answer was cut off"},
	{"model_context_window_exceeded", LLM_CUT_OFF,
	 "the answer was cut off at the end of the model's context"},
};

jv llm_message(const char *role, struct str text)
{
	return JV_OBJECT(jv_string("role"), jv_string(role),
			 jv_string("content"), json_of_str(text));
}

static void add_openai(jv *body, const struct llm_chat *chat)
{
	jv messages = jv_copy(chat->messages);

	if (chat->system.len)
		messages = jv_array_concat(
			JV_ARRAY(llm_message("system", chat->system)),
			messages);
	json_set(body, "messages", messages);
	if (chat->effort)
		json_set(body, "reasoning_effort", jv_string(chat->effort));
	if (!jv_is_valid(chat->schema))
		return;

	jv named = jv_object(), format = jv_object();

	json_set(&named, "name", jv_string("answer"));
	json_set(&named, "strict", jv_true());
	json_set(&named, "schema", jv_copy(chat->schema));
	json_set(&format, "type", jv_string("json_schema"));
	json_set(&format, "json_schema", named);
	json_set(body, "response_format", format);
}

static void add_anthropic(jv *body, const struct llm_chat *chat)
{
	if (chat->system.len)
		json_set(body, "system", json_of_str(chat->system));
	json_set(body, "messages", jv_copy(chat->messages));
	if (!chat->effort && !jv_is_valid(chat->schema))
		return;

	jv output = jv_object();

	if (chat->effort)
		json_set(&output, "effort", jv_string(chat->effort));
	if (jv_is_valid(chat->schema)) {
		jv format = jv_object();

		json_set(&format, "type", jv_string("json_schema"));
		json_set(&format, "schema", jv_copy(chat->schema));
		json_set(&output, "format", format);
	}
	json_set(body, "output_config", output);
}

static const struct dialect {
	void (*add_members)(jv *body, const struct llm_chat *chat);
	const char *content, *ending; /* paths in the reply */
} dialects[] = {
	[LLM_OPENAI] = {add_openai, "choices.0.message.content",
			"choices.0.finish_reason"},
	[LLM_ANTHROPIC] = {add_anthropic, "content", "stop_reason"},
};

static jv request_body(const struct provider *provider,
		       const struct llm_chat *chat)
{
	jv body = jv_object();

	json_set(&body, "model", jv_string(provider->model));
	json_set(&body, "max_tokens", jv_number((double)chat->reply_tokens));
	if (chat->repeatable)
		json_set(&body, "temperature", jv_number(0));
	dialects[provider->protocol].add_members(&body, chat);
	if (jv_is_valid(chat->extra))
		body = jv_object_merge(body, jv_copy(chat->extra));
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
	for (size_t i = 0; i < json_length(content); i++) {
		jv block = json_item(content, i);

		if (str_is(json_string_at(block, "type"), "text"))
			buf_add(out, json_string_at(block, "text"));
	}
}

static void read_ending(struct llm_reply *reply, struct str word)
{
	struct str refusal =
		json_string_at(reply->body, "choices.0.message.refusal");
	struct str detail =
		json_string_at(reply->body, "stop_details.category");

	if (refusal.len) {
		word = STR("refusal");
		detail = refusal;
	}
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
	const struct dialect *dialect = &dialects[provider->protocol];

	if (!llm_send(llm, provider->chat_path, request_body(provider, chat),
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
	add_text(&reply->text, json_at(reply->body, dialect->content));
	read_ending(reply, json_string_at(reply->body, dialect->ending));
	return reply->outcome == LLM_OK;
}
