#include <math.h>

#include "present/present.h"
#include "stats/compare.h"

static void add_differences(struct buf *out,
			    const struct difference *differences,
			    enum rate_kind first)
{
	for (enum rate_kind kind = first; kind < RATE_COUNT; kind++) {
		object_open(out, rate_specs[kind].name);
		object_number(out, "rate", differences[kind].rate);
		object_number(out, "against", differences[kind].against);
		object_number(out, "difference",
			      differences[kind].change.value);
		object_interval(out, "ci", differences[kind].change);
		object_close(out);
	}
}

static void write_record(void *format, const struct comparison *comparison)
{
	const struct grouping *grouping = comparison->grouping;
	struct buf out = {0};

	object_text(&out, "type", STR("comparison"));
	grouping_add_member(&out, "group", grouping, comparison->group);
	grouping_add_member(&out, "against", grouping, comparison->against);
	object_count(&out, "shared_questions", comparison->shared_questions);
	add_differences(&out, comparison->rates[AVERAGE_POOLED], RATE_SUCCESS);
	object_open(&out, "report_mean");
	add_differences(&out, comparison->rates[AVERAGE_MEAN], RATE_LINK_WORKS);
	object_close(&out);
	export_object(*(enum format *)format, &out);
}

static void write_table(void *format, const struct comparison *comparison)
{
	const struct grouping *grouping = comparison->grouping;
	struct grid grid = {1, *(enum format *)format == FORMAT_MARKDOWN};
	char *name = grouping_name(grouping, comparison->group, "");
	struct buf caption = {0};

	buf_printf(&caption, "%s against ", name);
	grouping_add_text(&caption,
			  grouping_value(grouping, comparison->against,
					 comparison->field));
	buf_printf(&caption, ", pooled; questions in common: %zu",
		   comparison->shared_questions);
	grid_printf(&grid, " \trate\tagainst\tdifference\t95%% CI");
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++) {
		struct difference row = comparison->rates[AVERAGE_POOLED][kind];

		if (isnan(row.change.value))
			continue;
		grid_row(&grid);
		grid_printf(&grid, "%s\t%.1f%%\t%.1f%%\t%+.1f\t%+.1f to %+.1f",
			    rate_specs[kind].title, grid_as_percent(row.rate),
			    grid_as_percent(row.against),
			    100 * row.change.value, 100 * row.change.low,
			    100 * row.change.high);
	}
	grid_write(&grid, buf_str(&caption));
	buf_release(&caption);
	free(name);
}

void present_comparisons(const struct tally *tally, size_t field,
			 const char *value, enum format format)
{
	compare_each(tally, field, value,
		     format_is_exported(format) ? write_record : write_table,
		     &format);
}
