#include <math.h>

#include "present/present.h"

/* One dimension of one group, against one reference. */
struct result {
	const struct grouping *grouping;
	size_t group;
	enum dimension dimension;
	enum reference reference;
	enum measure measure_count;
	struct agreement agreement;
};

static const struct {
	const char *name, *title;
	unsigned cell;
} counts[] = {
	{"tp", "Both pass", BY_JUDGE | BY_REFERENCE},
	{"fp", "Only the judge passes", BY_JUDGE},
	{"tn", "Both fail", 0},
	{"fn", "Only the judge fails", BY_REFERENCE},
};

static void write_record(const struct result *result, enum format format)
{
	const struct agreement *found = &result->agreement;
	struct buf out = {0};

	object_text(&out, "type", STR("agreement"));
	grouping_add_member(&out, "group", result->grouping, result->group);
	object_text(&out, "dimension",
		    str_of(dimension_name(result->dimension)));
	object_text(&out, "reference",
		    str_of(reference_name(result->reference)));
	object_count(&out, "n", found->n);
	for (size_t i = 0; i < COUNT(counts); i++)
		object_count(&out, counts[i].name,
			     found->cells[counts[i].cell]);
	object_flag(&out, "weighted", found->weighted);
	for (enum measure m = 0; m < result->measure_count; m++) {
		char *interval = xasprintf("%s_ci", measure_specs[m].name);

		object_number(&out, measure_specs[m].name,
			      found->measures[m].value);
		object_interval(&out, interval, found->measures[m]);
		free(interval);
	}
	object_open(&out, "best_threshold");
	object_number(&out, "p", found->threshold);
	object_number(&out, "balanced_accuracy", found->accuracy_at_threshold);
	object_close(&out);
	export_object(format, &out);
}

static void add_figure(struct grid *grid, const char *title,
		       struct estimate figure)
{
	if (isnan(figure.value))
		return;
	grid_row(grid);
	grid_printf(grid, "%s\t%.3f", title, figure.value);
	if (!isnan(figure.low))
		grid_printf(grid, "%.3f to %.3f", figure.low, figure.high);
}

static void write_table(const struct result *result, bool markdown)
{
	const struct agreement *found = &result->agreement;
	struct grid grid = {1, markdown};
	char *name = grouping_name(result->grouping, result->group, ", ");
	char *caption = xasprintf(
		"%s%s: the judge against %s on %zu pair%s%s", name,
		dimension_name(result->dimension),
		result->reference == REFERENCE_HUMAN ? "reviewers"
						     : "the other judge",
		found->n, found->n == 1 ? "" : "s",
		found->weighted ? ", weighted for the sampling" : "");

	grid_printf(&grid, " \tvalue\t95%% CI");
	for (enum measure m = 0; m < result->measure_count; m++)
		add_figure(&grid, measure_specs[m].title, found->measures[m]);
	add_figure(&grid, "Threshold on p that fits best",
		   (struct estimate){found->threshold, NAN});
	add_figure(&grid, "Balanced accuracy with it",
		   (struct estimate){found->accuracy_at_threshold, NAN});
	for (size_t i = 0; i < COUNT(counts); i++) {
		grid_row(&grid);
		grid_printf(&grid, "%s\t%zu", counts[i].title,
			    found->cells[counts[i].cell]);
	}
	grid_write(&grid, str_of(caption));
	free(caption);
	free(name);
}

static void write_result(struct calibration *calibration, enum format format,
			 size_t group, enum dimension dimension,
			 enum reference reference)
{
	struct result result = {
		&calibration->grouping,
		group,
		dimension,
		reference,
		calibration->other_judge ? MEASURE_COUNT
					 : MEASURE_RIVAL_BALANCED_ACCURACY,
		calibration_result(calibration, group, dimension, reference)};

	if (format_is_exported(format))
		write_record(&result, format);
	else if (result.agreement.n)
		write_table(&result, format == FORMAT_MARKDOWN);
}

void present_agreement(struct calibration *calibration, enum format format)
{
	size_t *order = grouping_order(&calibration->grouping);

	for (size_t i = 0; i < grouping_count(&calibration->grouping); i++) {
		for (enum dimension d = 0; d < DIMENSION_COUNT; d++) {
			if (calibration->votes[REFERENCE_HUMAN] ||
			    !calibration->other_judge)
				write_result(calibration, format, order[i], d,
					     REFERENCE_HUMAN);
			if (calibration->other_judge)
				write_result(calibration, format, order[i], d,
					     REFERENCE_OTHER_JUDGE);
		}
	}
	free(order);
}
