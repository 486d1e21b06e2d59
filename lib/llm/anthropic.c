/* Anthropic's Messages. */
#include "llm/protocol.h"

static jv output_config_of(const struct llm_chat *chat)
{
	if (!chat->effort && !jv_is_valid(chat->schema))
		return jv_invalid();

	jv config =
		JSON_OBJECT({"effort", json_of_given(str_of(chat->effort))});

	if (jv_is_valid(chat->schema))
		json_set(&config, "format",
			 JSON_OBJECT({"type", jv_string("json_schema")},
				     {"schema", jv_copy(chat->schema)}));
	return config;
}

static jv request_of(const struct llm_chat *chat)
{
	jv tools = jv_array();

	json_each(given, chat->tools) {
		jv tool = jv_copy(given);

		json_set(&tool, "input_schema",
			 jv_copy(json_at(given, "parameters")));
		json_set(&tool, "parameters", jv_invalid());
		json_append(&tools, tool);
	}
	return JSON_OBJECT(
		{"system", json_of_given(chat->system)},
		{"messages", jv_copy(chat->messages)},
		{"output_config", output_config_of(chat)}, {"tools", tools},
		{"tool_choice", chat->forbids_calls
					? jv_parse("{\"type\":\"none\"}")
					: jv_invalid()});
}

static jv turn_in(jv reply, size_t number)
{
	jv content = json_at(reply, "content");

	(void)number;
	if (jv_get_kind(content) != JV_KIND_ARRAY)
		return jv_invalid();

	jv blocks = jv_array();

	/* It writes empty text blocks, and refuses them. */
	json_each(block, content)
		if (!json_is(block, "type", "text") ||
		    str_trim(json_string_at(block, "text")).len)
			json_append(&blocks, jv_copy(block));
	return JSON_OBJECT({"role", jv_string("assistant")},
			   {"content", blocks});
}

static jv calls_of(jv turn)
{
	jv calls = jv_array();

	json_each(block, json_at(turn, "content"))
		if (json_is(block, "type", "tool_use"))
			json_append(&calls, jv_copy(block));
	return calls;
}

static jv block_of(jv message)
{
	jv text = jv_copy(json_at(message, "content"));

	if (!json_is(message, "role", "tool"))
		return JSON_OBJECT({"type", jv_string("text")}, {"text", text});
	return JSON_OBJECT(
		{"type", jv_string("tool_result")},
		{"tool_use_id", jv_copy(json_at(message, "tool_call_id"))},
		{"content", text},
		{"is_error", jv_copy(json_at(message, "is_error"))});
}

/* Each run of our messages becomes the blocks of one. */
static jv messages_of(jv history)
{
	jv messages = jv_array();

	for (size_t i = 0, count = json_length(history); i < count;) {
		if (json_is(json_item(history, i), "role", "assistant")) {
			json_append(&messages,
				    jv_copy(json_item(history, i++)));
			continue;
		}

		jv blocks = jv_array();

		while (i < count &&
		       !json_is(json_item(history, i), "role", "assistant")) {
			jv block = block_of(json_item(history, i++));

			/* The next turn pays a tenth for all up to here. */
			if (i == count)
				json_set(&block, "cache_control",
					 jv_parse("{\"type\":\"ephemeral\"}"));
			json_append(&blocks, block);
		}
		json_append(&messages, JSON_OBJECT({"role", jv_string("user")},
						   {"content", blocks}));
	}
	return messages;
}

const struct protocol protocol_anthropic = {
	.name = "anthropic",
	.key_variable = "ANTHROPIC_API_KEY",
	.url_variable = "ANTHROPIC_BASE_URL",
	.default_url = "https://api.anthropic.com",
	.version_path = "/v1",
	.chat_path = "/messages",
	.key_header = "x-api-key: ",
	.other_header = "anthropic-version: 2023-06-01",
	.content = "content",
	.ending = "stop_reason",
	.refusal = "stop_details.category",
	.request = request_of,
	.turn = turn_in,
	.calls = calls_of,
	.messages = messages_of,
};
