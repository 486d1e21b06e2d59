#include "research/history.h"

#include "core/utf8.h"
#include "llm/chat.h"

#define LONGEST_CUT 65536
/* About enough for a result's URL and title. */
#define SHORTEST_CUT 128
#define CUT_MARK "… [the rest is left out, to save room]"

static bool has_role(jv message, const char *role)
{
	return str_is(json_string_at(message, "role"), role);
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
	jv function = jv_object();

	json_set(&function, "name", json_of_str(name.len ? name : STR("none")));
	json_set(&function, "arguments", jv_dump_string(arguments_of(call), 0));
	json_set(&mended, "type", jv_string("function"));
	json_set(&mended, "function", function);
	if (!json_string_at(call, "id").len)
		json_set(&mended, "id",
			 jv_string_fmt("c%04zu%04zu", turn, index));
	return mended;
}

static jv openai_turn(jv message, size_t number)
{
	jv calls = json_at(message, "tool_calls");
	jv turn = llm_message("assistant", STR("")), mended = jv_array();

	jv_object_foreach(message, key, value) {
		if (jv_get_kind(value) == JV_KIND_NULL) {
			jv_free(key);
			jv_free(value);
		} else {
			turn = jv_object_set(turn, key, value);
		}
	}
	for (size_t i = 0; i < json_length(calls); i++)
		json_append(&mended,
			    mended_call(json_item(calls, i), number, i));
	json_set(&turn, "role", jv_string("assistant"));
	json_set(&turn, "tool_calls", mended);
	return turn;
}

/* Anthropic writes empty text blocks, and refuses them. */
static jv anthropic_turn(jv content)
{
	jv blocks = jv_array();

	for (size_t i = 0; i < json_length(content); i++) {
		jv block = json_item(content, i);

		if (!str_is(json_string_at(block, "type"), "text") ||
		    str_trim(json_string_at(block, "text")).len)
			json_append(&blocks, jv_copy(block));
	}
	return JV_OBJECT(jv_string("role"), jv_string("assistant"),
			 jv_string("content"), blocks);
}

jv history_turn_in(jv reply, enum llm_protocol protocol, size_t number)
{
	jv message = json_at(reply, "choices.0.message");
	jv content = json_at(reply, "content");

	if (protocol == LLM_OPENAI && jv_get_kind(message) == JV_KIND_OBJECT)
		return openai_turn(message, number);
	if (protocol == LLM_ANTHROPIC && jv_get_kind(content) == JV_KIND_ARRAY)
		return anthropic_turn(content);
	return jv_invalid();
}

jv history_calls_of(jv turn)
{
	jv listed = json_at(turn, "tool_calls");
	jv blocks = json_at(turn, "content");
	jv calls = jv_array();

	for (size_t i = 0; i < json_length(listed); i++) {
		jv call = json_item(listed, i), plain = jv_object();

		json_set(&plain, "id", json_of_str(json_string_at(call, "id")));
		json_set(&plain, "name",
			 json_of_str(json_string_at(call, "function.name")));
		json_set(&plain, "input", arguments_of(call));
		json_append(&calls, plain);
	}
	for (size_t i = 0; i < json_length(blocks); i++)
		if (str_is(json_string_at(json_item(blocks, i), "type"),
			   "tool_use"))
			json_append(&calls, jv_copy(json_item(blocks, i)));
	return calls;
}

void history_add_result(jv *history, struct str id, struct str text,
			bool failed)
{
	jv result = llm_message("tool", text);

	json_set(&result, "tool_call_id", json_of_str(id));
	if (failed)
		json_set(&result, "is_error", jv_true());
	json_append(history, result);
}

static jv block_of(jv message)
{
	jv block = jv_object(), text = jv_copy(json_at(message, "content"));

	if (!has_role(message, "tool")) {
		json_set(&block, "type", jv_string("text"));
		json_set(&block, "text", text);
		return block;
	}
	json_set(&block, "type", jv_string("tool_result"));
	json_set(&block, "tool_use_id",
		 jv_copy(json_at(message, "tool_call_id")));
	json_set(&block, "content", text);
	if (json_true_at(message, "is_error"))
		json_set(&block, "is_error", jv_true());
	return block;
}

/* Each run of our messages becomes the blocks of one. */
static jv anthropic_messages(jv history)
{
	size_t count = json_length(history);
	jv messages = jv_array(), blocks = jv_array();

	for (size_t i = 0; i < count; i++) {
		jv message = json_item(history, i);

		if (has_role(message, "assistant")) {
			json_append(&messages, jv_copy(message));
			continue;
		}

		jv block = block_of(message);

		/* The next turn then pays a tenth for all that precedes. */
		if (i + 1 == count)
			json_set(&block, "cache_control",
				 jv_parse("{\"type\":\"ephemeral\"}"));
		json_append(&blocks, block);
		if (i + 1 == count ||
		    has_role(json_item(history, i + 1), "assistant")) {
			json_append(&messages,
				    JV_OBJECT(jv_string("role"),
					      jv_string("user"),
					      jv_string("content"), blocks));
			blocks = jv_array();
		}
	}
	jv_free(blocks);
	return messages;
}

jv history_messages(jv history, enum llm_protocol protocol)
{
	if (protocol == LLM_ANTHROPIC)
		return anthropic_messages(history);

	jv messages = jv_array();

	for (size_t i = 0; i < json_length(history); i++)
		json_append(&messages,
			    jv_object_delete(jv_copy(json_item(history, i)),
					     jv_string("is_error")));
	return messages;
}

long history_tokens(jv value)
{
	struct buf text = {0};

	json_dump(&text, jv_copy(value));

	long tokens = llm_estimate_tokens(buf_str(&text));

	buf_release(&text);
	return tokens;
}

jv blocks_without_thoughts(jv blocks)
{
	jv kept = jv_array();

	for (size_t i = 0; i < json_length(blocks); i++)
		if (!str_ends(json_string_at(json_item(blocks, i), "type"),
			      "thinking"))
			json_append(&kept, jv_copy(json_item(blocks, i)));
	jv_free(blocks);
	return kept;
}

/* Consumes `content`, and returns the tokens saved. */
static long replace_content(jv *history, size_t index, jv content)
{
	jv message = jv_copy(json_item(*history, index));
	long saved = history_tokens(json_at(message, "content")) -
		     history_tokens(content);

	json_set(&message, "content", content);
	*history = jv_array_set(*history, (int)index, message);
	return saved;
}

static void drop_thoughts(jv *history)
{
	for (size_t i = 0; i < json_length(*history); i++) {
		jv blocks = json_at(json_item(*history, i), "content");

		if (json_length(blocks))
			replace_content(
				history, i,
				blocks_without_thoughts(jv_copy(blocks)));
	}
}

static long cut_result(jv *history, size_t index, size_t chars)
{
	jv message = json_item(*history, index);
	struct str text = json_string_at(message, "content");
	struct str head = utf8_head(text, chars);

	if (!has_role(message, "tool") ||
	    head.len + strlen(CUT_MARK) >= text.len)
		return 0;
	return replace_content(
		history, index,
		jv_string_append_str(json_of_str(head), CUT_MARK));
}

/* The first turn that calls tools after `index`, or NOT_FOUND. */
static size_t next_round(jv history, size_t index)
{
	for (size_t i = index + 1; i < json_length(history); i++)
		if (has_role(json_item(history, i), "assistant") &&
		    has_role(json_item(history, i + 1), "tool"))
			return i;
	return NOT_FOUND;
}

/* Cuts those of messages [from, to) ever shorter until `excess` is saved. */
static long cut_results(jv *history, size_t from, size_t to, long excess)
{
	for (size_t chars = LONGEST_CUT; chars >= SHORTEST_CUT; chars /= 2)
		for (size_t i = from; i < to && excess > 0; i++)
			excess -= cut_result(history, i, chars);
	return excess;
}

/* The question and the last round stay. */
static void drop_rounds(jv *history, long excess)
{
	size_t kept_from = 1, next;

	while (excess > 0 &&
	       (next = next_round(*history, kept_from)) != NOT_FOUND)
		for (; kept_from < next; kept_from++)
			excess -=
				history_tokens(json_item(*history, kept_from));

	jv rest = jv_array_slice(jv_copy(*history), (int)kept_from,
				 (int)json_length(*history));

	*history = jv_array_concat(jv_array_slice(*history, 0, 1), rest);
}

bool history_shorten(jv *history, long tokens)
{
	/* With room to grow, as each change costs the server's prompt cache. */
	long target = tokens * 3 / 4, unread = 0;
	size_t count = json_length(*history), last_round = 0;

	drop_thoughts(history);
	for (size_t i = 0; i != NOT_FOUND; i = next_round(*history, i))
		last_round = i;
	for (size_t i = last_round; i < count; i++)
		unread += history_tokens(json_item(*history, i));
	/* What the model has yet to read may keep half of the room. */
	cut_results(
		history, last_round, count,
		MIN(unread - tokens / 2, history_tokens(*history) - target));
	drop_rounds(history, cut_results(history, 0, last_round,
					 history_tokens(*history) - target));
	cut_results(history, 0, json_length(*history),
		    history_tokens(*history) - tokens);
	return history_tokens(*history) <= tokens;
}
