#include <inttypes.h>
#include <math.h>

#include "stats/grid.h"
#include "stats/present.h"

/* Each has a row for each group, and is left out where it would be empty. */
enum table {
	TABLE_POOLED,
	TABLE_MEAN,
	TABLE_DIRECT,
	TABLE_INFERRED,
	TABLE_CORRECTED,
	TABLE_OUTCOMES,
	TABLE_STATES,
	TABLE_VERDICTS,
	TABLE_GAPS,
	TABLE_USAGE,
	TABLE_COUNT,
};

static const struct {
	const char *caption;
	enum breakdown breakdown;
} tables[TABLE_COUNT] = {
	[TABLE_POOLED] = {"Percent, pooled over citations (95% interval)"},
	[TABLE_MEAN] = {"Percent, averaged over reports (95% interval)"},
	[TABLE_DIRECT] =
		{"Percent, pooled over direct citations (95% interval)"},
	[TABLE_INFERRED] =
		{"Percent, pooled over inferred citations (95% interval)"},
	[TABLE_CORRECTED] =
		{"Percent, corrected for the judge's error (95% interval)"},
	[TABLE_OUTCOMES] = {"Sentences by outcome", BREAKDOWN_OUTCOMES},
	[TABLE_STATES] = {"Citations by link state", BREAKDOWN_STATES},
	[TABLE_VERDICTS] = {"Citations by verdict", BREAKDOWN_VERDICTS},
	[TABLE_GAPS] = {"Citations that could not be checked", BREAKDOWN_GAPS},
	[TABLE_USAGE] =
		{"Writing, as a mean for each report, and judging, in all"},
};

static struct estimate estimate_for(const struct summary *summary,
				    enum table table, enum rate_kind kind)
{
	if (table == TABLE_CORRECTED)
		return summary->corrected[kind].estimate;
	if (table == TABLE_POOLED)
		return summary->rates[SCOPE_ALL][kind].pooled;
	if (table == TABLE_MEAN)
		return kind == RATE_SUCCESS
			       ? ESTIMATE_NONE
			       : summary->rates[SCOPE_ALL][kind].mean;
	return summary
		->rates[table == TABLE_DIRECT ? SCOPE_DIRECT : SCOPE_INFERRED]
		       [kind]
		.pooled;
}

static void add_rates(struct grid *grid, const struct summary *summary,
		      enum table table)
{
	if (table == TABLE_POOLED) {
		grid_printf(grid, "%" PRIu64, summary->reports);
		grid_printf(grid, "%" PRIu64, summary->pairs);
		grid_printf(grid, "%" PRIu64, summary->urls);
	}
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++) {
		struct estimate rate = estimate_for(summary, table, kind);

		if (isnan(rate.value))
			grid_text(grid, "");
		else
			grid_printf(grid, "%.1f (%.1f–%.1f)",
				    grid_as_percent(rate.value),
				    grid_as_percent(rate.low),
				    grid_as_percent(rate.high));
	}
}

/* NAN leaves the cell empty. */
static void add_amount(struct grid *grid, double amount, int places)
{
	if (isnan(amount))
		grid_text(grid, "");
	else
		grid_printf(grid, "%.*f", places, amount);
}

/* Only the columns that are `seen` in some group. */
static void add_parts(struct grid *grid, struct parts parts, const bool *seen)
{
	for (size_t i = 0; i < parts.len; i++)
		add_amount(grid, seen[i] ? (double)parts.counts[i] : NAN, 0);
}

static void add_usage(struct grid *grid, const struct summary *summary)
{
	for (enum cost cost = 0; cost < COST_COUNT; cost++)
		add_amount(grid, summary_mean_cost(summary, cost),
			   cost == COST_TOOL_CALLS ? 1 : 0);
	for (enum tokens kind = 0; kind < TOKENS_COUNT; kind++) {
		double tokens = summary->judge_tokens[kind];

		add_amount(grid, tokens > 0 ? tokens : NAN, 0);
	}
}

static void add_header(struct grid *grid, enum table table)
{
	static const struct summary empty;
	struct parts parts = summary_parts(&empty, tables[table].breakdown);

	if (table == TABLE_POOLED)
		grid_words(grid, "Reports|Citations|URLs");
	if (table <= TABLE_CORRECTED) {
		for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
			grid_text(grid, rate_title(kind));
	} else if (table == TABLE_USAGE) {
		grid_words(grid, "Tool calls|Input tokens|Output tokens");
		grid_words(grid, "Judge's input tokens|Judge's output tokens");
	} else {
		for (size_t i = 0; i < parts.len; i++)
			grid_text(grid, parts.names[i]);
	}
}

/* The tables, and the columns of breakdowns, that some group calls for. */
struct needs {
	bool table[TABLE_COUNT];
	bool part[BREAKDOWN_COUNT][STATE_COUNT];
};

static bool calls_for(const struct summary *summary, enum table table)
{
	if (table == TABLE_DIRECT || table == TABLE_INFERRED)
		return summary->inferred > 0;
	return table != TABLE_MEAN || summary->reports > 1;
}

static void find_needs(struct needs *needs, const struct summary *summary)
{
	for (enum table table = 0; table < TABLE_COUNT; table++)
		needs->table[table] |= calls_for(summary, table);
	for (enum breakdown kind = 0; kind < BREAKDOWN_COUNT; kind++) {
		struct parts parts = summary_parts(summary, kind);

		for (size_t i = 0; i < parts.len; i++)
			needs->part[kind][i] |= parts.counts[i] > 0;
	}
}

static void add_row(struct grid *grid, const struct summary *summary,
		    enum table table, const struct needs *needs)
{
	enum breakdown breakdown = tables[table].breakdown;

	if (table <= TABLE_CORRECTED)
		add_rates(grid, summary, table);
	else if (table == TABLE_USAGE)
		add_usage(grid, summary);
	else
		add_parts(grid, summary_parts(summary, breakdown),
			  needs->part[breakdown]);
}

void present_markdown(const struct tally *tally)
{
	const struct grouping *grouping = &tally->grouping;
	struct grid grids[TABLE_COUNT];
	struct needs needs = {0};
	struct summary summary;

	for (size_t group = 0; group < tally->groups.len; group++) {
		summary_of(tally, group, &summary);
		find_needs(&needs, &summary);
	}
	for (enum table table = 0; table < TABLE_COUNT; table++) {
		grids[table] = (struct grid){true, grouping->field_count};
		grid_group(&grids[table], grouping, NOT_FOUND);
		add_header(&grids[table], table);
	}
	for (size_t i = 0; i < tally->groups.len; i++) {
		summary_of(tally, tally->order[i], &summary);
		for (enum table table = 0; table < TABLE_COUNT; table++) {
			if (!needs.table[table])
				continue;
			grid_row(&grids[table]);
			grid_group(&grids[table], grouping, summary.group);
			add_row(&grids[table], &summary, table, &needs);
		}
	}
	for (enum table table = 0; table < TABLE_COUNT; table++)
		grid_write(&grids[table], tables[table].caption);
}
