/* Shows the ids of the embedded model's tokenizer. */
#include "core/file.h"
#include "core/options.h"
#include "core/output.h"
#include "core/record.h"
#include "model/tokenizer.h"
#include "model/vocabulary.h"

static const char *path = "tokenizer.json";
static long limit = 1L << 30;

static const struct option_spec options[] = {
	{"tokenizer", "FILE", "a tokenizer.json", .text = &path},
	{"limit", "N", "tokens to a pair", .integer = &limit, .min = 8,
	 .max = 1L << 30},
	{0},
};

static const struct program program = {
	"tokenize", "[FILE ...]",
	"Adds 'ids' to each 'premise' and 'hypothesis'.", options};

static void tokenize(const struct tokenizer *tokenizer, struct record *record)
{
	token_list tokens = tokenizer_encode(
		tokenizer, record_string(record, "premise"),
		record_string(record, "hypothesis"), (size_t)limit);
	jv ids = jv_array();

	for (size_t i = 0; i < tokens.len; i++)
		ids = jv_array_append(ids, jv_number(tokens.at[i]));
	record_set(record, "ids", ids);
	record_write(record);
	vec_release(&tokens);
}

int main(int argc, char **argv)
{
	struct buf block = {0}, error = {0};
	struct input input;
	struct str json;

	input_init(&input, options_parse(&program, argc, argv));
	if (!file_map(path, &json))
		diag_die("cannot read '%s'", path);

	struct tokenizer *tokenizer = vocabulary_compile(json, &block, &error)
					      ? tokenizer_new(&block, &error)
					      : NULL;

	if (!tokenizer)
		diag_die("%s", buf_cstr(&error));
	for (struct record *record; (record = record_read(&input));) {
		tokenize(tokenizer, record);
		record_free(record);
	}
	tokenizer_free(tokenizer);
	input_release(&input);
	return output_close();
}
