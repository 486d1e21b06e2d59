#include "research/history.h"

#include "core/utf8.h"
#include "llm/protocol.h"
#include "llm/usage.h"

#define LONGEST_CUT 65536
/* About enough for a result's URL and title. */
#define SHORTEST_CUT 128
#define CUT_MARK "… [the rest is left out, to save room]"

static bool has_role(jv history, size_t index, const char *role)
{
	return json_is(json_item(history, index), "role", role);
}

/* Consumes `content`, and returns the tokens saved. */
static long replace_content(jv *history, size_t index, jv content)
{
	jv message = jv_copy(json_item(*history, index));
	long saved = llm_estimate_json(json_at(message, "content")) -
		     llm_estimate_json(content);

	json_set(&message, "content", content);
	*history = jv_array_set(*history, (int)index, message);
	return saved;
}

static void drop_thoughts(jv *history)
{
	for (size_t i = 0; i < json_length(*history); i++) {
		jv blocks = json_at(json_item(*history, i), "content");

		if (!json_length(blocks))
			continue;

		jv kept = jv_array();

		json_each(block, blocks)
			if (!llm_is_thought(block))
				json_append(&kept, jv_copy(block));
		replace_content(history, i, kept);
	}
}

static long cut_result(jv *history, size_t index, size_t chars)
{
	struct str text = json_string_at(json_item(*history, index), "content");
	struct str head = utf8_head(text, chars);

	if (!has_role(*history, index, "tool") ||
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
		if (has_role(history, i, "assistant") &&
		    has_role(history, i + 1, "tool"))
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
			excess -= llm_estimate_json(
				json_item(*history, kept_from));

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
		unread += llm_estimate_json(json_item(*history, i));
	/* What the model has yet to read may keep half of the room. */
	cut_results(
		history, last_round, count,
		MIN(unread - tokens / 2, llm_estimate_json(*history) - target));
	drop_rounds(history, cut_results(history, 0, last_round,
					 llm_estimate_json(*history) - target));
	cut_results(history, 0, json_length(*history),
		    llm_estimate_json(*history) - tokens);
	return llm_estimate_json(*history) <= tokens;
}
