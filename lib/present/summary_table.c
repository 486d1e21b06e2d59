#include <inttypes.h>
#include <math.h>

#include "core/output.h"
#include "present/present.h"

#define TITLE_WIDTH 10

/* The columns and notes that some group calls for. */
struct needs {
	bool means, scopes, corrected;
};

/* Appends ", 3 dead links", or nothing for 0. `many` may be NULL. */
static void add_count(struct buf *line, uint64_t count, const char *one,
		      const char *many)
{
	if (count)
		buf_printf(line, "%s%" PRIu64 " %s",
			   line->len && !str_ends(buf_str(line), "(") ? ", "
								      : "",
			   count, count == 1 || !many ? one : many);
}

/* Writes and empties a list of our own words, which breaks only at commas. */
static void write_list(const char *title, struct buf *list)
{
	struct buf out = {0};
	size_t line = 0;

	for (size_t i = 0; i < list->len; i++)
		if (list->ptr[i] == '_')
			list->ptr[i] = ' ';
	for (struct str rest = buf_str(list); rest.len;) {
		struct str item = str_trim(str_cut(&rest, ','));

		if (out.len && out.len - line + item.len + 2 > GRID_WIDTH) {
			buf_putc(&out, '\n');
			line = out.len;
		}
		if (out.len == line)
			buf_printf(&out, "%-*s", TITLE_WIDTH,
				   line ? "" : title);
		buf_printf(&out, " %.*s%c", STR_ARG(item),
			   rest.len ? ',' : '\n');
	}
	output_write(buf_str(&out));
	buf_release(&out);
	buf_release(list);
}

static void write_paragraph(struct buf *text)
{
	grid_gap();
	grid_paragraph(buf_str(text));
	buf_release(text);
}

static void write_sizes(const struct summary *summary)
{
	char *name = grouping_name(summary->grouping, summary->group, ": ");
	struct buf sizes = {0}, line = {0};

	add_count(&sizes, summary->reports, "report", "reports");
	if (summary->failed_reports)
		buf_printf(&sizes, " (%" PRIu64 " could not be had)",
			   summary->failed_reports);
	add_count(&sizes, summary->sentences, "cited sentence",
		  "cited sentences");
	add_count(&sizes, summary->pairs, "citation", "citations");
	if (summary->inferred)
		buf_printf(&sizes, " (%" PRIu64 " inferred)",
			   summary->inferred);
	add_count(&sizes, summary->urls, "URL", "URLs");
	if (!summary->pairs)
		buf_puts(&sizes, sizes.len ? ", no citations" : "No citations");
	buf_printf(&line, "%s%s", name, buf_cstr(&sizes));
	write_paragraph(&line);
	buf_release(&sizes);
	free(name);
}

static void write_breakdown(const char *title, const struct summary *summary,
			    enum breakdown breakdown)
{
	struct buf line = {0};
	const char *name;

	for (unsigned i = breakdown == BY_VERDICT ? VERDICT_SUPPORTED : 0;
	     (name = breakdown_part_name(breakdown, i)); i++) {
		if (breakdown == BY_OUTCOME && i == OUTCOME_DEAD)
			name = "with a dead link";
		if (breakdown == BY_GAP && i == GAP_NO_URL)
			name = "with no URL";
		add_count(&line, summary->parts[breakdown][i], name, NULL);
	}
	write_list(title, &line);
}

/* Appends " (2 not found, 1 parked)", or " (not found)" if that is all. */
static void add_states(struct buf *line, const struct summary *summary,
		       enum link_class kind)
{
	size_t start = line->len;

	buf_puts(line, " (");
	for (enum link_state state = STATE_NO_TEXT; state < STATE_COUNT;
	     state++) {
		uint64_t count = state_class(state) == kind
					 ? summary->parts[BY_LINK_STATE][state]
					 : 0;

		if (count && count == summary->parts[BY_LINK_CLASS][kind])
			buf_puts(line, state_name(state));
		else
			add_count(line, count, state_name(state), NULL);
	}
	if (str_ends(buf_str(line), "("))
		line->len = start;
	else
		buf_putc(line, ')');
}

static void write_links(const struct summary *summary)
{
	struct buf line = {0};

	for (unsigned i = 1; i <= LINK_CLASS_COUNT; i++) {
		enum link_class kind =
			i % LINK_CLASS_COUNT; /* unchecked last */

		add_count(&line, summary->parts[BY_LINK_CLASS][kind],
			  link_class_name(kind), NULL);
		add_states(&line, summary, kind);
	}
	write_list("Links", &line);
}

/* A record may claim any number. NAN gives 0. */
static uint64_t as_count(double amount)
{
	return (uint64_t)fmin(fmax(amount, 0), 1e18);
}

static void write_usage(const struct summary *summary)
{
	struct buf line = {0};

	for (enum cost cost = 0; cost < COST_COUNT; cost++) {
		struct cost_total spent = summary->costs[cost];

		add_count(&line, as_count(spent.total), cost_name(cost), NULL);
		if (spent.reports > 1 && spent.total >= 1)
			buf_printf(&line, " (%.*f a report)",
				   cost == COST_TOOL_CALLS, spent.mean);
	}
	write_list("Writing", &line);
	for (enum tokens kind = 0; kind < TOKENS_COUNT; kind++)
		add_count(&line, as_count(summary->judge_tokens[kind]),
			  tokens_name(kind), NULL);
	write_list("Judging", &line);
}

static void write_details(const struct tally *tally,
			  const struct summary *summary)
{
	struct buf line = {0};

	write_breakdown("Sentences", summary, BY_OUTCOME);
	if (tally->baseline) {
		buf_printf(&line, "%" PRIu64 " of %" PRIu64 " findings",
			   summary->new_findings, summary->findings);
		write_list("New", &line);
	}
	write_links(summary);
	write_breakdown("Verdicts", summary, BY_VERDICT);
	write_breakdown("Unchecked", summary, BY_GAP);
	add_count(&line, summary->mismatched,
		  "names another work than its page",
		  "name another work than their page");
	add_count(&line, summary->unseen, "has a URL that the writer never saw",
		  "have a URL that the writer never saw");
	add_count(&line, summary->labelled, "has a reviewer's label",
		  "have a reviewer's label");
	write_list("Citations", &line);
	write_usage(summary);
}

static struct grid begin(const char *title, const struct needs *needs)
{
	struct grid grid = {.labels = 1};

	/* So that the tables of all the rates line up. */
	grid_printf(&grid, "%-*s\t%s\t95%% CI\tcount\tmean\tdirect\tinferred",
		    *title ? (int)strlen(rate_specs[RATE_COUNT - 1].title) : 0,
		    title, needs->means ? "pooled" : "rate");
	return grid;
}

static void add_estimate(struct grid *grid, const char *name,
			 struct estimate rate)
{
	grid_row(grid);
	grid_text(grid, str_of(name));
	if (isnan(rate.value))
		grid_printf(grid, "-\t");
	else if (rate.high >= 0.9995)
		grid_printf(grid, "%.1f%%\t%.1f-100",
			    grid_as_percent(rate.value),
			    grid_as_percent(rate.low));
	else
		grid_printf(grid, "%.1f%%\t%.1f-%.1f",
			    grid_as_percent(rate.value), 100 * rate.low,
			    100 * rate.high);
}

static void add_rate(struct grid *grid, const char *name,
		     const struct summary *summary, enum rate_kind kind,
		     const struct needs *needs)
{
	const struct rate *rate = &summary->rates[SCOPE_ALL][kind];

	if (!rate->n && kind == RATE_SUCCESS)
		return;
	add_estimate(grid, name, rate->pooled);
	grid_printf(grid, "%" PRIu64 "/%" PRIu64, rate->k, rate->n);
	grid_percent(grid, needs->means && kind != RATE_SUCCESS
				   ? rate->mean.value
				   : NAN);
	for (enum scope scope = SCOPE_DIRECT;
	     needs->scopes && scope < SCOPE_COUNT; scope++)
		grid_percent(grid, summary->rates[scope][kind].pooled.value);
	if (!isnan(summary->corrected[kind].estimate.value))
		add_estimate(grid, "  corrected",
			     summary->corrected[kind].estimate);
}

static void find_needs(struct needs *needs, const struct summary *summary)
{
	needs->means |= summary->reports > 1;
	needs->scopes |=
		summary->inferred && summary->inferred < summary->pairs;
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
		needs->corrected |=
			!isnan(summary->corrected[kind].estimate.value);
}

static void write_legend(const struct needs *needs)
{
	struct buf text = {0};

	buf_puts(&text, "Verified counts dead links as failures. Coverage is "
			"how much could be checked.");
	if (needs->scopes)
		buf_puts(&text, " An inferred citation is one that a sentence "
				"takes from its neighbours.");
	if (needs->means)
		buf_puts(&text, " Pooled weighs each citation the same, and "
				"mean each report.");
	if (needs->corrected)
		buf_puts(&text, " Corrected allows for the judge's error, if "
				"the labelled citations were drawn at random.");
	write_paragraph(&text);
}

/* A row for each rate. */
static void write_one(const struct tally *tally, struct needs *needs)
{
	struct summary summary = summary_of(tally, 0);

	find_needs(needs, &summary);
	write_sizes(&summary);
	if (!summary.pairs && !summary.reports)
		return;

	struct grid grid = begin("", needs);

	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
		add_rate(&grid, rate_specs[kind].title, &summary, kind, needs);
	grid_write(&grid, STR(""));
	if (summary.pairs)
		grid_gap();
	write_details(tally, &summary);
}

/* Each group's counts, then a table for each rate with a row for each group. */
static void write_many(const struct tally *tally, struct needs *needs)
{
	struct grid grids[RATE_COUNT];

	for (size_t i = 0; i < tally->groups.len; i++) {
		struct summary summary = summary_of(tally, tally->order[i]);

		find_needs(needs, &summary);
		write_sizes(&summary);
		write_details(tally, &summary);
	}
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
		grids[kind] = begin(rate_specs[kind].title, needs);
	for (size_t i = 0; i < tally->groups.len; i++) {
		struct summary summary = summary_of(tally, tally->order[i]);
		char *name = grouping_name(&tally->grouping, summary.group, "");

		for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
			add_rate(&grids[kind], name, &summary, kind, needs);
		free(name);
	}
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
		grid_write(&grids[kind], STR(""));
}

void present_summary_table(const struct tally *tally)
{
	struct needs needs = {0};

	if (tally->groups.len == 1)
		write_one(tally, &needs);
	else if (tally->groups.len)
		write_many(tally, &needs);
	else
		grid_paragraph(STR("No citations"));
	if (tally->reports.len)
		write_legend(&needs);
}
