/* Tables for a paper. Each has a row for each group, or is left out. */
#include <inttypes.h>
#include <math.h>

#include "present/present.h"

enum table {
	POOLED,
	MEAN,
	DIRECT,
	INFERRED,
	CORRECTED,
	OUTCOMES,
	STATES,
	VERDICTS,
	GAPS,
	USAGE,
	TABLE_COUNT,
};

static const struct {
	const char *caption;
	enum breakdown breakdown;
} tables[TABLE_COUNT] = {
	[POOLED] = {"Percent, pooled over citations (95% interval)"},
	[MEAN] = {"Percent, averaged over reports (95% interval)"},
	[DIRECT] = {"Percent, pooled over direct citations (95% interval)"},
	[INFERRED] = {"Percent, pooled over inferred citations (95% interval)"},
	[CORRECTED] =
		{"Percent, corrected for the judge's error (95% interval)"},
	[OUTCOMES] = {"Sentences by outcome", BY_OUTCOME},
	[STATES] = {"Citations by link state", BY_LINK_STATE},
	[VERDICTS] = {"Citations by verdict", BY_VERDICT},
	[GAPS] = {"Citations that could not be checked", BY_GAP},
	[USAGE] = {"Writing, as a mean for each report, and judging, in all"},
};

static struct grid begin(enum table table, const struct grouping *grouping)
{
	struct grid grid = {grouping->field_count, true,
			    table > CORRECTED && table < USAGE};
	const char *name;

	for (size_t i = 0; i < grouping->field_count; i++)
		grid_text(&grid, str_of(grouping_title(grouping, i)));
	if (table == POOLED)
		grid_printf(&grid, "Reports\tCitations\tURLs");
	if (table <= CORRECTED)
		for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
			grid_printf(&grid, "%s", rate_specs[kind].title);
	else if (table == USAGE)
		grid_printf(&grid,
			    "Tool calls\tInput tokens\tOutput tokens\t"
			    "Judge's input tokens\tJudge's output tokens");
	else
		for (unsigned i = 0;
		     (name = breakdown_part_name(tables[table].breakdown, i));
		     i++)
			grid_printf(&grid, "%s", name);
	return grid;
}

static void add_rate(struct grid *grid, const struct summary *summary,
		     enum table table, enum rate_kind kind)
{
	const struct rate *all = &summary->rates[SCOPE_ALL][kind];
	const struct estimate rates[] = {
		[POOLED] = all->pooled,
		[MEAN] = kind == RATE_SUCCESS ? ESTIMATE_NONE : all->mean,
		[DIRECT] = summary->rates[SCOPE_DIRECT][kind].pooled,
		[INFERRED] = summary->rates[SCOPE_INFERRED][kind].pooled,
		[CORRECTED] = summary->corrected[kind].estimate,
	};

	if (isnan(rates[table].value))
		grid_text(grid, STR(""));
	else
		grid_printf(grid, "%.1f (%.1f–%.1f)",
			    grid_as_percent(rates[table].value),
			    grid_as_percent(rates[table].low),
			    grid_as_percent(rates[table].high));
}

static void add_amount(struct grid *grid, bool known, double amount, int places)
{
	if (known)
		grid_printf(grid, "%.*f", places, amount);
	else
		grid_text(grid, STR(""));
}

static void add_row(struct grid *grid, const struct summary *summary,
		    enum table table)
{
	enum breakdown breakdown = tables[table].breakdown;
	struct buf text = {0};

	grid_row(grid);
	for (size_t i = 0; i < grid->labels; i++, text.len = 0) {
		grouping_add_text(&text, grouping_value(summary->grouping,
							summary->group, i));
		grid_text(grid, buf_str(&text));
	}
	buf_release(&text);
	if (table == POOLED)
		grid_printf(grid, "%" PRIu64 "\t%" PRIu64 "\t%" PRIu64,
			    summary->reports, summary->pairs, summary->urls);
	if (table <= CORRECTED) {
		for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
			add_rate(grid, summary, table, kind);
	} else if (table == USAGE) {
		for (enum cost cost = 0; cost < COST_COUNT; cost++)
			add_amount(grid, summary->costs[cost].reports,
				   summary->costs[cost].mean,
				   cost == COST_TOOL_CALLS);
		for (enum tokens kind = 0; kind < TOKENS_COUNT; kind++)
			add_amount(grid, summary->judge_tokens[kind] > 0,
				   summary->judge_tokens[kind], 0);
	} else {
		for (unsigned i = 0; breakdown_part_name(breakdown, i); i++)
			grid_printf(grid, "%" PRIu64,
				    summary->parts[breakdown][i]);
	}
}

void present_summary_markdown(const struct tally *tally)
{
	struct grid grids[TABLE_COUNT];
	bool has_means = false, has_inferred = false;

	for (enum table table = 0; table < TABLE_COUNT; table++)
		grids[table] = begin(table, &tally->grouping);
	for (size_t i = 0; i < tally->groups.len; i++) {
		struct summary summary = summary_of(tally, tally->order[i]);

		has_means |= summary.reports > 1;
		has_inferred |= summary.inferred > 0;
		for (enum table table = 0; table < TABLE_COUNT; table++)
			add_row(&grids[table], &summary, table);
	}
	if (!has_means)
		grids[MEAN].text.len = 0;
	if (!has_inferred)
		grids[DIRECT].text.len = grids[INFERRED].text.len = 0;
	for (enum table table = 0; table < TABLE_COUNT; table++)
		grid_write(&grids[table], str_of(tables[table].caption));
}
