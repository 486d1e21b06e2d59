#include "core/options.h"
#include "core/output.h"
#include "stats/disagreement.h"
#include "stats/present.h"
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

static void draw_sample(struct input *input)
{
	enum format format =
		chosen_format == FORMAT_CSV ? FORMAT_CSV : FORMAT_JSON;
	struct pair pair;

	if (chosen_format == FORMAT_TABLE || chosen_format == FORMAT_MARKDOWN)
		diag_usage("a sample is written as json or csv");
	if (by.len || label_files.len || other_file || list_disagreements)
		diag_usage("--sample goes only with --format and --seed");

	struct sample *sample = sample_new((size_t)sample_size, seed);

	for (struct record *record; (record = pair_next(input, &pair));)
		sample_offer(sample, record, &pair);
	sample_write(sample, format);
}

static void say_what_is_missing(const struct calibration *calibration)
{
	bool labelled = calibration->votes[REFERENCE_HUMAN];

	grouping_note_missing(&calibration->grouping);
	labels_note_unused(calibration->labels);
	if (other_file && !calibration->votes[REFERENCE_OTHER_JUDGE])
		diag_fail("%s: no judged pair has the id of one in the input",
			  other_file);
	if (!labelled && label_files.len)
		diag_fail("no judged pair has one of the labels");
	else if (!labelled && !other_file)
		diag_note("no judged pair has a label; give --labels, or draw "
			  "some to label with --sample");
	else if (labelled && calibration->left_out)
		diag_note("pairs without a label are left out; to weigh the "
			  "others as a sample of them, give the file as "
			  "--labels too");
}

static void calibrate(struct input *input)
{
	enum format format = format_or_default(chosen_format);
	struct disagreements list = {
		{format},
		reference_name(other_file ? REFERENCE_OTHER_JUDGE
					  : REFERENCE_HUMAN)};
	struct calibration calibration = {
		.labels = labels_read(label_files.at, label_files.len),
		.other_judge = labels_of_judge(other_file),
	};
	struct pair pair;

	grouping_init(&calibration.grouping, by.at, by.len);
	for (struct record *record; (record = pair_next(input, &pair));
	     record_free(record)) {
		calibration_add(&calibration, record, &pair);
		if (list_disagreements)
			disagreements_add(
				&list, record, &pair,
				other_file
					? labels_find(calibration.other_judge,
						      pair.id)
					: labels_or_own(calibration.labels,
							&pair));
	}
	if (list_disagreements)
		disagreements_finish(&list);
	else
		present_agreement(&calibration, format);
	output_flush();
	say_what_is_missing(&calibration);
	labels_free(calibration.labels);
	labels_free(calibration.other_judge);
	calibration_release(&calibration);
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
