/* OpenAI's Chat Completions, which most other servers speak too. */
#include "llm/protocol.h"

static jv format_of(jv schema)
{
	if (!jv_is_valid(schema))
		return jv_invalid();

	jv named =
		JSON_OBJECT({"name", jv_string("answer")},
			    {"strict", jv_true()}, {"schema", jv_copy(schema)});

	return JSON_OBJECT({"type", jv_string("json_schema")},
			   {"json_schema", named});
}

static jv request_of(const struct llm_chat *chat)
{
	jv messages = jv_array(), tools = jv_array();

	if (chat->system.len)
		json_append(&messages, llm_message("system", chat->system));
	json_each(tool, chat->tools)
		json_append(&tools, JSON_OBJECT({"type", jv_string("function")},
						{"function", jv_copy(tool)}));
	return JSON_OBJECT(
		{"messages",
		 jv_array_concat(messages, jv_copy(chat->messages))},
		{"reasoning_effort", json_of_given(str_of(chat->effort))},
		{"response_format", format_of(chat->schema)}, {"tools", tools},
		{"tool_choice",
		 chat->forbids_calls ? jv_string("none") : jv_invalid()});
}

/* They should be the text of an object, and some servers send the object. */
static jv arguments_of(jv call)
{
	jv given = json_at(call, "function.arguments");
	jv input = jv_get_kind(given) == JV_KIND_OBJECT
			   ? jv_copy(given)
			   : json_parse(json_string_at(given, ""));

	if (jv_get_kind(input) == JV_KIND_OBJECT)
		return input;
	jv_free(input);
	return jv_object();
}

/* Servers parse their models' old arguments, and fail on malformed ones. */
static jv mended_call(jv call, size_t turn, size_t index)
{
	struct str name = json_string_at(call, "function.name");
	jv mended = jv_get_kind(call) == JV_KIND_OBJECT ? jv_copy(call)
							: jv_object();
	jv function = JSON_OBJECT(
		{"name", json_of_str(name.len ? name : STR("none"))},
		{"arguments", jv_dump_string(arguments_of(call), 0)});

	json_set(&mended, "type", jv_string("function"));
	json_set(&mended, "function", function);
	if (!json_string_at(call, "id").len)
		json_set(&mended, "id",
			 jv_string_fmt("c%04zu%04zu", turn, index));
	return mended;
}

static jv turn_in(jv reply, size_t number)
{
	jv message = json_at(reply, "choices.0.message");

	if (jv_get_kind(message) != JV_KIND_OBJECT)
		return jv_invalid();

	jv turn = llm_message("assistant", STR("")), calls = jv_array();

	jv_object_foreach(message, key, value) {
		if (jv_get_kind(value) == JV_KIND_NULL)
			jv_free(key);
		else
			turn = jv_object_set(turn, key, value);
	}
	json_each(call, json_at(message, "tool_calls"))
		json_append(&calls,
			    mended_call(call, number, json_length(calls)));
	json_set(&turn, "role", jv_string("assistant"));
	json_set(&turn, "tool_calls", calls);
	return turn;
}

static jv calls_of(jv turn)
{
	jv calls = jv_array();

	json_each(call, json_at(turn, "tool_calls")) {
		jv name = json_at(call, "function.name");

		json_append(&calls,
			    JSON_OBJECT({"id", jv_copy(json_at(call, "id"))},
					{"name", jv_copy(name)},
					{"input", arguments_of(call)}));
	}
	return calls;
}

static jv messages_of(jv history)
{
	jv messages = jv_array();

	json_each(message, history)
		json_append(&messages, jv_object_delete(jv_copy(message),
							jv_string("is_error")));
	return messages;
}

const struct protocol protocol_openai = {
	.name = "openai",
	.key_variable = "OPENAI_API_KEY",
	.url_variable = "OPENAI_BASE_URL",
	.default_url = "https://api.openai.com/v1",
	.version_path = "",
	.chat_path = "/chat/completions",
	.key_header = "Authorization: Bearer ",
	.content = "choices.0.message.content",
	.ending = "choices.0.finish_reason",
	.refusal = "choices.0.message.refusal",
	.request = request_of,
	.turn = turn_in,
	.calls = calls_of,
	.messages = messages_of,
};
