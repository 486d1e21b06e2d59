#include "core/options.h"
#include "core/output.h"
#include "present/present.h"
#include "stats/gate.h"
#include "stats/partial.h"

#define MAX_TYPES_NAMED 5

static struct option_list by, floors, ceilings, label_files;
static const char *baseline_file, *compared;
static int chosen_format = FORMAT_UNSET;

static const struct option_spec options[] = {
	{"baseline", "FILE",
	 "an earlier audit's records, to tell which findings are new",
	 .text = &baseline_file},
	{"by", "FIELD",
	 "group by this field, such as meta.model, host or attribution; "
	 "repeatable",
	 .list = &by},
	{"compare", "FIELD[=VALUE]",
	 "give each other value's difference from this one", .text = &compared},
	{"fail-over", "COUNT=N",
	 "exit 1 on more than N of dead, contradicted, unsupported, "
	 "misattributed, doubtful, findings or new; repeatable",
	 .list = &ceilings},
	{"fail-under", "RATE=VALUE",
	 "exit 1 if a rate is lower, as in verified=0.6, or if coverage is "
	 "under a half; repeatable",
	 .list = &floors},
	{"format", "json|table|csv|markdown|partial",
	 "a table on a terminal, and otherwise json; partial summaries can be "
	 "merged",
	 .choice = &chosen_format},
	{"labels", "FILE",
	 "reviewers' labels, which overrule the judge and correct its rates; "
	 "repeatable",
	 .list = &label_files},
	{0},
};

static const struct program program = {
	"cite-summarize", "[FILE ...]",
	"Gives the rates of judged citations, with their intervals.", options};

/* These last as long as the program. */
static struct tally tally;
static struct gates *gates;

/* Says, once for each type, that a record counts for nothing. */
static void pass_over(struct record *record, struct intern *types)
{
	struct str type = record_raw(record, "type");

	if (intern_find(types, type) != NOT_FOUND ||
	    intern_count(types) == MAX_TYPES_NAMED)
		return;
	intern_add(types, type);
	diag_note("%s:%zu: records of type %.*s are not counted", record->file,
		  record->line, STR_ARG(type));
}

static void read_all(char *const *files)
{
	struct intern other_types = {0};
	bool is_sample = false;
	struct input input;

	input_init(&input, files);
	for (struct record *record; (record = record_read(&input));
	     record_free(record)) {
		struct pair pair;

		if (pair_read(record, &pair))
			tally_add(&tally, record, pair);
		else if (record_is(record, "partial"))
			partial_merge(&tally, record);
		else if (pair.reading == READ_OTHER)
			pass_over(record, &other_types);
		is_sample |=
			input.line == 1 && record_has(record, "sample.weight");
	}
	if (!tally.reports.len &&
	    intern_find(&other_types, STR("\"summary\"")) != NOT_FOUND)
		diag_fail("to merge shards, summarize them with --format "
			  "partial");
	if (is_sample)
		diag_note("a sample for review favours failures; for the "
			  "rates, give all the pairs and --labels");
	intern_release(&other_types);
	input_release(&input);
}

static void present(enum format format, const char *compared_field)
{
	const char *value = compared ? strchr(compared, '=') : NULL;

	if (format == FORMAT_PARTIAL)
		partial_write(&tally);
	else if (compared)
		present_comparisons(
			&tally, grouping_field(&tally.grouping, compared_field),
			value ? value + 1 : NULL, format);
	else if (format == FORMAT_TABLE)
		present_summary_table(&tally);
	else if (format == FORMAT_MARKDOWN)
		present_summary_markdown(&tally);
	else
		present_summary_records(&tally, format);
}

int main(int argc, char **argv)
{
	char **files = options_parse(&program, argc, argv);
	enum format format = format_or_default(chosen_format);
	struct str comparison = str_of(compared);
	char *compared_field = str_dup(str_cut(&comparison, '='));

	gates = gates_parse(&floors, &ceilings);
	if (compared)
		vec_push(&by, compared_field);
	tally_init(&tally, by.at, by.len,
		   labels_read(label_files.at, label_files.len),
		   baseline_read(baseline_file));
	read_all(files);
	tally_finish(&tally);
	present(format, compared_field);

	/* Messages come after the results, where a reader sees them. */
	output_flush();
	grouping_note_missing(&tally.grouping);
	tally_note_repeats(&tally);
	if (format != FORMAT_PARTIAL) {
		labels_note_misfits(tally.labels);
		baseline_note_misfit(tally.baseline);
	}
	gates_check(gates, &tally);
	free(compared_field);
	return output_close();
}
