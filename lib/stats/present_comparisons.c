#include <math.h>

#include "stats/grid.h"
#include "stats/present.h"

static void add_differences(struct buf *out,
			    const struct difference *differences,
			    enum rate_kind first)
{
	for (enum rate_kind kind = first; kind < RATE_COUNT; kind++) {
		object_open(out, rate_name(kind));
		object_number(out, "rate", differences[kind].rate);
		object_number(out, "against", differences[kind].against);
		object_number(out, "difference",
			      differences[kind].change.value);
		object_interval(out, "ci", differences[kind].change);
		object_close(out);
	}
}

static void export_comparison(struct exporter *exporter,
			      const struct grouping *grouping,
			      const struct comparison *comparison)
{
	struct buf out = {0};

	object_text(&out, "type", STR("comparison"));
	grouping_add_member(&out, "group", grouping, comparison->group);
	grouping_add_member(&out, "against", grouping, comparison->against);
	object_count(&out, "shared_questions", comparison->shared_questions);
	add_differences(&out, comparison->rates[AVERAGE_POOLED], RATE_SUCCESS);
	object_open(&out, "report_mean");
	add_differences(&out, comparison->rates[AVERAGE_MEAN], RATE_LINK_WORKS);
	object_close(&out);
	export_object(exporter, &out);
}

static void add_cells(struct grid *grid, const struct difference *difference)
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
		add_cells(&grid, difference);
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
			export_comparison(&exporter, &tally->grouping,
					  &comparisons[i]);
		else
			write_table(&tally->grouping, field, &comparisons[i],
				    format == FORMAT_MARKDOWN);
	}
}
