#include "llm/usage.h"

#include "core/utf8.h"

struct llm_usage llm_usage_of(jv usage)
{
	long input = json_count_at(usage, "prompt_tokens");
	long output = json_count_at(usage, "completion_tokens");

	if (!input && !output) {
		input = (long)json_count_at(usage, "input_tokens") +
			json_count_at(usage, "cache_creation_input_tokens") +
			json_count_at(usage, "cache_read_input_tokens");
		output = json_count_at(usage, "output_tokens");
	}
	/* Some servers count reasoning in the total alone. */
	output = MAX(output, json_count_at(usage, "total_tokens") - input);
	return (struct llm_usage){.input_tokens = input,
				  .output_tokens = output,
				  .estimated =
					  json_true_at(usage, "estimated")};
}

void llm_usage_add(struct llm_usage *sum, struct llm_usage more)
{
	sum->calls += more.calls;
	sum->input_tokens += more.input_tokens;
	sum->output_tokens += more.output_tokens;
	sum->estimated |= more.estimated;
}

static long take(long *rest, size_t parts)
{
	long share = *rest / (long)parts;

	*rest -= share;
	return share;
}

struct llm_usage llm_usage_take(struct llm_usage *rest, size_t parts)
{
	return (struct llm_usage){
		.calls = take(&rest->calls, parts),
		.input_tokens = take(&rest->input_tokens, parts),
		.output_tokens = take(&rest->output_tokens, parts),
		.estimated = rest->estimated,
	};
}

jv llm_usage_json(struct llm_usage usage)
{
	return JSON_OBJECT(
		{"input_tokens", jv_number((double)usage.input_tokens)},
		{"output_tokens", jv_number((double)usage.output_tokens)},
		{"estimated", usage.estimated ? jv_true() : jv_invalid()});
}

void llm_usage_describe(struct buf *out, struct llm_usage usage)
{
	buf_printf(out, "%ld call%s, %s%ld input and %ld output tokens",
		   usage.calls, usage.calls == 1 ? "" : "s",
		   usage.estimated ? "about " : "", usage.input_tokens,
		   usage.output_tokens);
}

long llm_estimate_tokens(struct str text)
{
	long quarters = 0;

	/* By script: Latin; other alphabets; Chinese, Japanese and Korean. */
	for (size_t at = 0; at < text.len;) {
		int32_t character = utf8_next(text, &at);

		quarters += character < 0x80 ? 1 : character < 0x2e80 ? 2 : 4;
	}
	return (quarters + 3) / 4;
}

long llm_estimate_json(jv value)
{
	struct buf text = {0};

	if (jv_is_valid(value))
		json_dump(&text, jv_copy(value));

	long tokens = llm_estimate_tokens(buf_str(&text));

	buf_release(&text);
	return tokens;
}
