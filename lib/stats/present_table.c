#include <inttypes.h>
#include <math.h>

#include "core/output.h"
#include "stats/grid.h"
#include "stats/present.h"

#define TITLE_WIDTH 10

/* The columns and notes that some group calls for. */
struct needs {
	bool means, scopes, corrected;
};

static void add_words(struct buf *line, const char *name)
{
	for (; *name; name++)
		buf_putc(line, (char)(*name == '_' ? ' ' : *name));
}

/* Appends ", 3 dead links", or nothing for 0. `many` may be NULL. */
static void add_count(struct buf *line, uint64_t count, const char *one,
		      const char *many)
{
	if (!count)
		return;
	buf_printf(line, "%s%" PRIu64 " ",
		   line->len && !str_ends(buf_str(line), "(") ? ", " : "",
		   count);
	add_words(line, count == 1 || !many ? one : many);
}

/* Writes and empties a list of our own words, which breaks only at commas. */
static void write_list(const char *title, struct buf *list)
{
	struct buf out = {0};
	size_t line = 0;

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

static void write_sizes(const struct tally *tally,
			const struct summary *summary)
{
	char *name = grouping_name(&tally->grouping, summary->group);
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
	buf_printf(&line, "%s%s%s", name, *name ? ": " : "", buf_cstr(&sizes));
	write_paragraph(&line);
	buf_release(&sizes);
	free(name);
}

static void write_breakdown(const char *title, const struct summary *summary,
			    enum breakdown breakdown)
{
	struct buf line = {0};
	struct parts parts = summary_parts(summary, breakdown);

	if (breakdown == BREAKDOWN_OUTCOMES)
		parts.names[OUTCOME_DEAD] = "with a dead link";
	if (breakdown == BREAKDOWN_GAPS)
		parts.names[GAP_NO_URL] = "with no URL";
	for (size_t i = 0; i < parts.len; i++)
		if (breakdown != BREAKDOWN_VERDICTS || i != VERDICT_UNKNOWN)
			add_count(&line, parts.counts[i], parts.names[i], NULL);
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
		uint64_t count =
			state_class(state) == kind ? summary->states[state] : 0;

		if (count && count == summary->classes[kind])
			add_words(line, state_name(state));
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

		add_count(&line, summary->classes[kind], link_class_name(kind),
			  NULL);
		add_states(&line, summary, kind);
	}
	write_list("Links", &line);
}

/* A record may claim any number. */
static uint64_t as_count(double amount)
{
	return (uint64_t)fmin(fmax(amount, 0), 1e18);
}

static void write_usage(const struct summary *summary)
{
	struct buf line = {0};

	for (enum cost cost = 0; cost < COST_COUNT; cost++) {
		uint64_t reports = summary->costed_reports[cost];

		if (!reports)
			continue;
		add_count(&line, as_count(summary->costs[cost]),
			  cost_name(cost), NULL);
		if (reports > 1 && summary->costs[cost] >= 1)
			buf_printf(&line, " (%.*f a report)",
				   cost == COST_TOOL_CALLS,
				   summary_mean_cost(summary, cost));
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

	write_breakdown("Sentences", summary, BREAKDOWN_OUTCOMES);
	if (tally->baseline) {
		buf_printf(&line, "%" PRIu64 " of %" PRIu64 " findings",
			   summary->new_findings, summary->findings);
		write_list("New", &line);
	}
	write_links(summary);
	write_breakdown("Verdicts", summary, BREAKDOWN_VERDICTS);
	write_breakdown("Unchecked", summary, BREAKDOWN_GAPS);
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

static void add_header(struct grid *grid, const char *title,
		       const struct needs *needs)
{
	grid_text(grid, title);
	grid_text(grid, needs->means ? "pooled" : "rate");
	grid_words(grid, "95% CI|count|mean|direct|inferred");
}

static void add_rate(struct grid *grid, const char *name,
		     const struct summary *summary, enum rate_kind kind,
		     const struct needs *needs)
{
	const struct rate *rate = &summary->rates[SCOPE_ALL][kind];

	if (!rate->n && kind == RATE_SUCCESS)
		return;
	grid_row(grid);
	grid_text(grid, name);
	if (rate->n)
		grid_percent(grid, rate->pooled.value);
	else
		grid_text(grid, "-");
	grid_percent_range(grid, rate->pooled);
	grid_printf(grid, "%" PRIu64 "/%" PRIu64, rate->k, rate->n);
	grid_percent(grid, needs->means && kind != RATE_SUCCESS
				   ? rate->mean.value
				   : NAN);
	for (enum scope scope = SCOPE_DIRECT;
	     needs->scopes && scope < SCOPE_COUNT; scope++)
		grid_percent(grid, summary->rates[scope][kind].pooled.value);
	if (isnan(summary->corrected[kind].estimate.value))
		return;
	grid_row(grid);
	grid_text(grid, "  corrected");
	grid_percent(grid, summary->corrected[kind].estimate.value);
	grid_percent_range(grid, summary->corrected[kind].estimate);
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
	struct grid grid = {.labels = 1};
	struct summary summary;

	summary_of(tally, tally->order[0], &summary);
	find_needs(needs, &summary);
	write_sizes(tally, &summary);
	if (!summary.pairs && !summary.reports)
		return;
	add_header(&grid, "", needs);
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
		add_rate(&grid, rate_title(kind), &summary, kind, needs);
	grid_write(&grid, NULL);
	if (summary.pairs)
		grid_gap();
	write_details(tally, &summary);
}

/* Each group's counts, then a table for each rate with a row for each group. */
static void write_many(const struct tally *tally, struct needs *needs)
{
	struct grid grids[RATE_COUNT];
	struct summary summary;

	for (size_t i = 0; i < tally->groups.len; i++) {
		summary_of(tally, tally->order[i], &summary);
		find_needs(needs, &summary);
		write_sizes(tally, &summary);
		write_details(tally, &summary);
	}
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++) {
		char *title = xasprintf(
			"%-*s",
			(int)strlen(rate_title(RATE_SENTENCES_SUPPORTED)),
			rate_title(kind));

		grids[kind] = (struct grid){.labels = 1};
		add_header(&grids[kind], title, needs);
		free(title);
	}
	for (size_t i = 0; i < tally->groups.len; i++) {
		char *name = grouping_name(&tally->grouping, tally->order[i]);

		summary_of(tally, tally->order[i], &summary);
		for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
			add_rate(&grids[kind], name, &summary, kind, needs);
		free(name);
	}
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
		grid_write(&grids[kind], NULL);
}

void present_table(const struct tally *tally)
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
