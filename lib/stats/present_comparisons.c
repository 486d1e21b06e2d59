#include <math.h>

#include "core/json.h"
#include "stats/grid.h"
#include "stats/present.h"

static jv difference_json(const struct difference *difference)
{
	jv object = jv_object();

	json_set(&object, "rate", json_of_rounded(difference->rate, 8));
	json_set(&object, "against", json_of_rounded(difference->against, 8));
	json_set(&object, "difference",
		 json_of_rounded(difference->change.value, 8));
	json_set(&object, "ci", export_interval(difference->change));
	return object;
}

static struct record *as_record(const struct grouping *grouping,
				const struct comparison *comparison)
{
	struct record *record = record_new();
	jv means = jv_object();

	record_set_string(record, "type", STR("comparison"));
	grouping_set(grouping, comparison->group, record, "group");
	grouping_set(grouping, comparison->against, record, "against");
	record_set(record, "shared_questions",
		   jv_number((double)comparison->shared_questions));
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++) {
		record_set(record, rate_name(kind),
			   difference_json(
				   &comparison->rates[AVERAGE_POOLED][kind]));
		if (kind != RATE_SUCCESS)
			json_set(&means, rate_name(kind),
				 difference_json(
					 &comparison
						  ->rates[AVERAGE_MEAN][kind]));
	}
	record_set(record, "report_mean", means);
	return record;
}

static void add_difference(struct grid *grid,
			   const struct difference *difference)
{
	grid_percent(grid, difference->rate);
	grid_percent(grid, difference->against);
	grid_printf(grid, "%+.1f", 100 * difference->change.value);
	grid_printf(grid, "%+.1f to %+.1f", 100 * difference->change.low,
		    100 * difference->change.high);
}

static void write_table(const struct grouping *grouping, size_t field,
			const struct comparison *comparison, bool markdown)
{
	struct grid grid = {markdown, 1};
	char *name = grouping_name(grouping, comparison->group);
	struct buf caption = {0};

	buf_printf(&caption, "%s against ", name);
	grouping_add_text(&caption,
			  grouping_value(grouping, comparison->against, field));
	buf_printf(&caption, ", pooled; questions in common: %zu",
		   comparison->shared_questions);
	grid_words(&grid, " |rate|against|difference|95% CI");
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++) {
		const struct difference *difference =
			&comparison->rates[AVERAGE_POOLED][kind];

		if (isnan(difference->change.value))
			continue;
		grid_row(&grid);
		grid_text(&grid, rate_title(kind));
		add_difference(&grid, difference);
	}
	grid_write(&grid, buf_cstr(&caption));
	buf_release(&caption);
	free(name);
}

void present_comparisons(const struct tally *tally, size_t field,
			 const struct comparison *comparisons, size_t count,
			 enum format format)
{
	struct exporter exporter = {format};

	for (size_t i = 0; i < count; i++) {
		if (format == FORMAT_JSON || format == FORMAT_CSV)
			export_record(&exporter, as_record(&tally->grouping,
							   &comparisons[i]));
		else
			write_table(&tally->grouping, field, &comparisons[i],
				    format == FORMAT_MARKDOWN);
	}
}
