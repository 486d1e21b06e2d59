#include "llm/usage.h"

#include "core/utf8.h"

/* Above any real count, and low enough that sums cannot overflow. */
#define MAX_COUNT 1e9

static long count_at(jv usage, const char *name)
{
	double count = json_number_at(usage, name, 0);

	return count > 0 ? (long)MIN(count, MAX_COUNT) : 0;
}

struct llm_usage llm_usage_of(jv usage)
{
	long input = count_at(usage, "prompt_tokens");
	long output = count_at(usage, "completion_tokens");

	if (!input && !output) {
		input = count_at(usage, "input_tokens") +
			count_at(usage, "cache_creation_input_tokens") +
			count_at(usage, "cache_read_input_tokens");
		output = count_at(usage, "output_tokens");
	}
	/* Some servers count reasoning in the total alone. */
	output = MAX(output, count_at(usage, "total_tokens") - input);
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
	jv json = jv_object();

	json_set(&json, "input_tokens", jv_number((double)usage.input_tokens));
	json_set(&json, "output_tokens",
		 jv_number((double)usage.output_tokens));
	if (usage.estimated)
		json_set(&json, "estimated", jv_true());
	return json;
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
