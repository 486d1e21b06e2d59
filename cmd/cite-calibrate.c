#include "core/options.h"
#include "core/output.h"
#include "core/utf8.h"
#include "present/present.h"
#include "stats/sample.h"

static struct option_list by, label_files;
static const char *other_file;
static bool list_disagreements;
static long sample_size, seed = 1;
static int chosen_format = FORMAT_UNSET;

static const struct option_spec options[] = {
	{"against", "FILE",
	 "compare with another judge's records of the same pairs",
	 .text = &other_file},
	{"by", "FIELD", "group by this field; repeatable", .list = &by},
	{"disagreements", NULL,
	 "list the pairs on which the judge differs from the labels, or from "
	 "--against",
	 .flag = &list_disagreements},
	{"format", "json|table|csv|markdown",
	 "a table on a terminal, and otherwise json", .choice = &chosen_format},
	{"labels", "FILE", "reviewers' labels, as NDJSON or CSV; repeatable",
	 .list = &label_files},
	{"sample", "N", "draw this many pairs for review",
	 .integer = &sample_size, .min = 1, .max = 1e6},
	{"seed", "N", "draw another sample (default 1)", .integer = &seed,
	 .max = 1e15},
	{0},
};

static const struct program program = {
	"cite-calibrate", "[FILE ...]",
	"Measures a judge against reviewers' labels, or against another judge.",
	options};

/* It lasts as long as the program. */
static struct calibration calibration;

/* A row of a sheet to fill in, which shows no verdict. */
static void export_blank_row(struct record *record)
{
	struct buf row = {0};

	object_raw(&row, "id", record_raw(record, "id"));
	for (enum dimension d = 0; d < DIMENSION_COUNT; d++)
		object_text(&row, dimension_name(d), STR(""));
	object_text(&row, "claim", record_string(record, "claim"));
	object_text(&row, "context", record_string(record, "context"));
	object_text(&row, "url", record_string(record, "url"));
	object_text(&row, "title", record_string(record, "source.title"));
	object_text(&row, "source", record_string(record, "source.text"));
	export_object(FORMAT_CSV, &row);
}

static void draw_sample(struct input *input)
{
	struct sample sample = {(size_t)sample_size, seed};
	struct pair pair;

	if (chosen_format == FORMAT_TABLE || chosen_format == FORMAT_MARKDOWN)
		diag_usage("a sample is written as json or csv");
	if (by.len || label_files.len || other_file || list_disagreements)
		diag_usage("--sample goes only with --format and --seed");
	for (struct record *record; (record = pair_next(input, &pair));)
		sample_offer(&sample, record, &pair);

	struct candidates drawn = sample_draw(&sample);

	/* Without it, Excel reads the sheet in the system's own encoding. */
	if (chosen_format == FORMAT_CSV && drawn.len)
		output_write(STR(UTF8_BOM));
	for (size_t i = 0; i < drawn.len; i++) {
		if (chosen_format == FORMAT_CSV)
			export_blank_row(drawn.at[i].record);
		else
			record_write(drawn.at[i].record);
		record_free(drawn.at[i].record);
	}
	vec_release(&drawn);
}

static void say_what_is_missing(void)
{
	bool labelled = calibration.votes[REFERENCE_HUMAN];

	grouping_note_missing(&calibration.grouping);
	labels_note_misfits(calibration.labels);
	if (other_file && !calibration.votes[REFERENCE_OTHER_JUDGE])
		diag_fail("%s: no judged pair has the id of one in the input",
			  other_file);
	if (!labelled && label_files.len)
		diag_fail("no judged pair has one of the labels");
	else if (!labelled && !other_file)
		diag_note("no judged pair has a label; give --labels, or draw "
			  "some to label with --sample");
	else if (labelled && calibration.left_out)
		diag_note("pairs without a label are left out; to weigh the "
			  "others as a sample of them, give the file as "
			  "--labels too");
}

static struct label reference_for(const struct pair *pair)
{
	return other_file ? labels_find(calibration.other_judge, pair)
			  : labels_or_own(calibration.labels, pair);
}

static void calibrate(struct input *input)
{
	enum format format = format_or_default(chosen_format);
	struct disagreements list = {format, other_file ? REFERENCE_OTHER_JUDGE
							: REFERENCE_HUMAN};
	struct pair pair;

	calibration.labels = labels_read(label_files.at, label_files.len);
	calibration.other_judge = labels_of_judge(other_file);
	grouping_init(&calibration.grouping, by.at, by.len);
	for (struct record *record; (record = pair_next(input, &pair));
	     record_free(record)) {
		calibration_add(&calibration, record, &pair);
		if (list_disagreements)
			disagreements_add(&list, record, &pair,
					  reference_for(&pair));
	}
	if (list_disagreements)
		grid_write(&list.grid, STR(""));
	else
		present_agreement(&calibration, format);
	output_flush();
	say_what_is_missing();
}

int main(int argc, char **argv)
{
	struct input input;

	input_init(&input, options_parse(&program, argc, argv));
	if (sample_size)
		draw_sample(&input);
	else
		calibrate(&input);
	input_release(&input);
	return output_close();
}
