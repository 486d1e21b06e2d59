#include "llm/failure.h"

#include "llm/provider.h"

/*
 * Words anywhere in an error, which say more than its status: providers use
 * 429 both for "slow down" and for "pay up". The first row that fits decides.
 */
static const struct sign {
	const char *words;
	int status; /* 0 for any */
	enum failure_kind kind;
} signs[] = {
	/* OpenRouter quotes the flagged input, so this row comes first. */
	{"flagged|moderation", 403, FAILURE_FILTERED},
	{"content_filter|content_policy|invalid_prompt", 400, FAILURE_FILTERED},

	{"insufficient_quota|credit_balance|credit balance", 0, FAILURE_CREDIT},
	{"usage_limit|spend_limit|billing_error", 0, FAILURE_CREDIT},
	{"usage limit", 400, FAILURE_CREDIT},
	{"PerDay", 429, FAILURE_CREDIT},

	{"API_KEY_INVALID|API key", 400, FAILURE_KEY},
	{"model_not_found", 0, FAILURE_ADDRESS},
	{"not a valid model", 400, FAILURE_ADDRESS},

	{"context_length_exceeded|exceed_context_size", 0, FAILURE_TOO_LONG},
	{"context length|context window|context limit", 400, FAILURE_TOO_LONG},
	{"prompt is too long|maximum number of tokens", 400, FAILURE_TOO_LONG},
	/* Above a whole minute's allowance, so no wait will help. */
	{"Request too large", 429, FAILURE_TOO_LONG},

	{"rate_limit|overloaded", 0, FAILURE_BUSY},

	{"", 401, FAILURE_KEY},
	{"", 402, FAILURE_CREDIT},
	{"", 403, FAILURE_KEY},
	{"", 404, FAILURE_ADDRESS},
	{"", 405, FAILURE_ADDRESS},
	{"", 407, FAILURE_ADDRESS},
	{"", 408, FAILURE_PASSING},
	{"", 409, FAILURE_PASSING},
	{"", 413, FAILURE_TOO_LONG},
	{"", 429, FAILURE_BUSY},
	{"", 501, FAILURE_ADDRESS},
	{"", 503, FAILURE_BUSY},
	{"", 529, FAILURE_BUSY},
};

static const struct complaint {
	const char *words;
	enum quirk quirk;
} complaints[] = {
	{"temperature", QUIRK_NO_TEMPERATURE},
	{"max_completion_tokens", QUIRK_COMPLETION_TOKENS},
	{"response_format|json_schema|output_config.format", QUIRK_NO_SCHEMA},
	{"output format|structured output", QUIRK_NO_SCHEMA},
	/* OpenRouter's 404 where no route takes every setting. */
	{"requested parameters", QUIRK_NO_TEMPERATURE},
};

/* Gemini wraps its error in an array, and OpenRouter may put it in a choice. */
static jv error_in(jv body)
{
	static const char *const paths[] = {"error", "0.error",
					    "choices.0.error"};

	for (size_t i = 0; i < COUNT(paths); i++) {
		jv error = json_at(body, paths[i]);

		if (jv_get_kind(error) == JV_KIND_OBJECT ||
		    json_string_at(error, "").len)
			return error;
	}
	return jv_invalid();
}

static bool is_success(int status, jv body)
{
	if (status / 100 != 2 || jv_get_kind(body) != JV_KIND_OBJECT)
		return false;
	/* A stored job, failed or not, is what its poller asked for. */
	if (json_is(body, "object", "response"))
		return true;
	return !jv_is_valid(error_in(body)) &&
	       !json_is(body, "choices.0.finish_reason", "error");
}

static struct str message_of(jv error)
{
	static const char *const paths[] = {"message", "detail", "", "type"};

	for (size_t i = 0; i < COUNT(paths); i++)
		if (json_string_at(error, paths[i]).len)
			return json_string_at(error, paths[i]);
	return (struct str){0};
}

/* Gemini's, such as "17s". */
static double retry_delay(jv error)
{
	json_each(detail, json_at(error, "details")) {
		struct str delay = json_string_at(detail, "retryDelay");

		if (delay.len)
			return strtod(delay.ptr, NULL);
	}
	return 0;
}

/* Any of the `words`, which have bars between them. */
static bool mentions(struct str text, const char *words)
{
	for (struct str rest = str_of(words); rest.len;)
		if (str_find_nocase(text, str_cut(&rest, '|')) != NOT_FOUND)
			return true;
	return !*words;
}

static enum failure_kind kind_of(int status, struct str text)
{
	for (size_t i = 0; i < COUNT(signs); i++)
		if ((!signs[i].status || signs[i].status == status) &&
		    mentions(text, signs[i].words))
			return signs[i].kind;
	if (status / 100 == 3)
		return FAILURE_ADDRESS;
	return status / 100 == 4 ? FAILURE_REJECTED : FAILURE_PASSING;
}

struct failure failure_of(int status, jv body)
{
	if (is_success(status, body))
		return (struct failure){FAILURE_NONE};

	jv error = jv_is_valid(error_in(body)) ? error_in(body) : body;
	double code = json_number_at(error, "code", 0);
	struct buf text = {0};

	if (status / 100 == 2 && code >= 400 && code < 600)
		status = (int)code;
	if (jv_is_valid(error))
		json_dump(&text, jv_copy(error));

	struct failure failure = {kind_of(status, buf_str(&text)), status,
				  message_of(error),
				  .wait = retry_delay(error)};

	if (failure.kind == FAILURE_REJECTED || failure.kind == FAILURE_ADDRESS)
		for (size_t i = 0; i < COUNT(complaints); i++)
			if (mentions(buf_str(&text), complaints[i].words))
				failure.quirks |= complaints[i].quirk;
	buf_release(&text);
	return failure;
}
