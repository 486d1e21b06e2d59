/* Turns reports into pairs of a sentence and the URL that it cites. */
#include <cmark-gfm.h>

#include "core/options.h"
#include "core/output.h"
#include "core/scan.h"
#include "markdown/intake.h"

enum {
	BACKWARD,
	DIRECT
};

static int attribution = BACKWARD;
static const char *field;
static struct option_list metas;

static const struct option_spec options[] = {
	{"attribution", "backward|direct",
	 "whether uncited sentences take later citations",
	 .choice = &attribution},
	{"field", "PATH", "where JSON input holds the report", .text = &field},
	{"meta", "KEY=VALUE", "add to every record's meta (repeatable)",
	 .list = &metas},
	{0},
};

static void libraries(struct buf *out)
{
	buf_printf(out, "cmark-gfm %s\n", cmark_version_string());
}

static const struct program program = {"cite-extract", "[FILE ...]",
				       "Emits a pair for each sentence of a "
				       "report and each URL that it cites.",
				       options, libraries};

/* Whether it is written as JSON would write a number, which "007" is not. */
static bool is_number(struct str text)
{
	char *array = xasprintf("[%.*s]", STR_ARG(text));
	struct scan scan = scan_begin(str_of(array));
	double number;
	bool found = scan_next(&scan) && str_equal(scan.value, text) &&
		     scan_number(scan.value, &number);

	free(array);
	return found;
}

static struct record *parse_metas(void)
{
	struct record *meta = record_new();

	for (size_t i = 0; i < metas.len; i++) {
		struct str value = str_of(metas.at[i]),
			   name = str_cut(&value, '=');

		if (!name.len || !strchr(metas.at[i], '='))
			diag_usage("--meta takes KEY=VALUE, not '%s'",
				   metas.at[i]);

		char *key = str_dup(name);

		if (is_number(value))
			record_set_raw(meta, key, value);
		else
			record_set_string(meta, key, value);
		free(key);
	}
	return meta;
}

int main(int argc, char **argv)
{
	struct input input;

	input_init(&input, options_parse(&program, argc, argv));

	struct record *meta = parse_metas();
	struct intake_settings settings = {field, meta,
					   attribution == BACKWARD};

	while (input_next_file(&input))
		intake_file(&input, &settings);
	input_release(&input);
	record_free(meta);
	return output_close();
}
