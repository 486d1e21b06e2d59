#include <math.h>

#include "stats/grid.h"
#include "stats/present.h"

/* One dimension of one group, against one reference. */
struct result {
	size_t group;
	enum dimension dimension;
	enum reference reference;
	size_t n, cells[(BY_JUDGE | BY_REFERENCE) + 1];
	bool weighted;
	struct estimate measures[MEASURE_COUNT];
	enum measure measure_count;
	struct threshold threshold;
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

static void work_out(struct result *result, struct calibration *calibration)
{
	struct panel none = {0}, *panel = &none;

	if (result->group < calibration->groups.len)
		panel = &calibration->groups.at[result->group]
				 .panels[result->dimension];

	struct ballots *ballots = &panel->against[result->reference];

	result->n = ballots->votes.len;
	result->weighted = ballots->is_sample;
	for (size_t i = 0; i < result->n; i++) {
		result->cells[ballots->votes.at[i].cell]++;
		result->weighted |= ballots->votes.at[i].weight != 1;
	}
	result->measure_count = calibration->other_judge
					? MEASURE_COUNT
					: MEASURE_RIVAL_BALANCED_ACCURACY;
	for (enum measure measure = 0; measure < MEASURE_COUNT; measure++) {
		if (measure < MEASURE_RIVAL_BALANCED_ACCURACY)
			result->measures[measure] =
				agreement_estimate(ballots, measure);
		else if (result->reference == REFERENCE_HUMAN)
			result->measures[measure] =
				agreement_estimate(&panel->three_way, measure);
		else
			result->measures[measure] = ESTIMATE_NONE;
	}
	result->threshold = agreement_best_threshold(ballots);
	if (result->n && !agreement_is_estimable(ballots)) {
		char *name =
			grouping_name(&calibration->grouping, result->group);

		diag_note("%s%s%s: counts only, since a common verdict has no "
			  "label; draw the pairs with --sample",
			  name, *name ? ", " : "",
			  dimension_name(result->dimension));
		free(name);
	}
}

static void export_result(struct exporter *exporter,
			  const struct grouping *grouping,
			  const struct result *result)
{
	struct buf out = {0};

	object_text(&out, "type", STR("agreement"));
	grouping_add_member(&out, "group", grouping, result->group);
	object_text(&out, "dimension",
		    str_of(dimension_name(result->dimension)));
	object_text(&out, "reference",
		    str_of(reference_name(result->reference)));
	object_count(&out, "n", result->n);
	for (size_t i = 0; i < COUNT(counts); i++)
		object_count(&out, counts[i].name,
			     result->cells[counts[i].cell]);
	object_flag(&out, "weighted", result->weighted);
	for (enum measure measure = 0; measure < result->measure_count;
	     measure++) {
		char *interval = xasprintf("%s_ci", measure_name(measure));

		object_number(&out, measure_name(measure),
			      result->measures[measure].value);
		object_interval(&out, interval, result->measures[measure]);
		free(interval);
	}
	object_open(&out, "best_threshold");
	object_number(&out, "p", result->threshold.p);
	object_number(&out, "balanced_accuracy",
		      result->threshold.balanced_accuracy);
	object_close(&out);
	export_object(exporter, &out);
}

static void add_figure(struct grid *grid, const char *title, double value)
{
	grid_row(grid);
	grid_text(grid, title);
	grid_printf(grid, "%.3f", value);
}

static void write_table(const struct grouping *grouping,
			const struct result *result, bool markdown)
{
	struct grid grid = {markdown, 1};
	char *name = grouping_name(grouping, result->group);
	char *caption = xasprintf(
		"%s%s%s: the judge against %s on %zu pair%s%s", name,
		*name ? ", " : "", dimension_name(result->dimension),
		result->reference == REFERENCE_HUMAN ? "reviewers"
						     : "the other judge",
		result->n, result->n == 1 ? "" : "s",
		result->weighted ? ", weighted for the sampling" : "");

	grid_words(&grid, " |value|95% CI");
	for (enum measure measure = 0; measure < result->measure_count;
	     measure++) {
		struct estimate estimate = result->measures[measure];

		if (isnan(estimate.value))
			continue;
		add_figure(&grid, measure_title(measure), estimate.value);
		grid_printf(&grid, "%.3f to %.3f", estimate.low, estimate.high);
	}
	if (!isnan(result->threshold.p)) {
		add_figure(&grid, "Threshold on p that fits best",
			   result->threshold.p);
		add_figure(&grid, "Balanced accuracy with it",
			   result->threshold.balanced_accuracy);
	}
	for (size_t i = 0; i < COUNT(counts); i++) {
		grid_row(&grid);
		grid_text(&grid, counts[i].title);
		grid_printf(&grid, "%zu", result->cells[counts[i].cell]);
	}
	grid_write(&grid, caption);
	free(caption);
	free(name);
}

static bool is_wanted(const struct calibration *calibration,
		      enum reference reference)
{
	if (reference == REFERENCE_OTHER_JUDGE)
		return calibration->other_judge;
	return calibration->votes[REFERENCE_HUMAN] || !calibration->other_judge;
}

static void present_group(struct calibration *calibration, size_t group,
			  struct exporter *exporter)
{
	const struct grouping *grouping = &calibration->grouping;
	enum format format = exporter->format;

	for (enum dimension d = 0; d < DIMENSION_COUNT; d++) {
		for (enum reference r = 0; r < REFERENCE_COUNT; r++) {
			struct result result = {group, d, r};

			if (!is_wanted(calibration, r))
				continue;
			work_out(&result, calibration);
			if (format == FORMAT_JSON || format == FORMAT_CSV)
				export_result(exporter, grouping, &result);
			else if (result.n)
				write_table(grouping, &result,
					    format == FORMAT_MARKDOWN);
		}
	}
}

void present_agreement(struct calibration *calibration, enum format format)
{
	size_t *order = grouping_order(&calibration->grouping);
	struct exporter exporter = {format};

	for (size_t i = 0; i < grouping_count(&calibration->grouping); i++)
		present_group(calibration, order[i], &exporter);
	free(order);
}
