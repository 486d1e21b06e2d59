#include "present/present.h"

static const char *const breakdown_names[BREAKDOWN_COUNT] = {
	[BY_OUTCOME] = "outcomes",	 [BY_LINK_CLASS] = "link_classes",
	[BY_LINK_STATE] = "link_states", [BY_VERDICT] = "verdicts",
	[BY_GAP] = "unchecked",
};

/* Ends a rate's object with a count, the estimate and its interval. */
static void close_rate(struct buf *out, const char *key, uint64_t count,
		       struct estimate estimate)
{
	object_count(out, key, count);
	object_number(out, "rate", estimate.value);
	object_interval(out, "ci", estimate);
	object_close(out);
}

static void add_pooled(struct buf *out, const struct rate *rates,
		       enum rate_kind first)
{
	for (enum rate_kind kind = first; kind < RATE_COUNT; kind++) {
		object_open(out, rate_specs[kind].name);
		object_count(out, "k", rates[kind].k);
		close_rate(out, "n", rates[kind].n, rates[kind].pooled);
	}
}

void present_summary_head(struct buf *out, const struct summary *summary)
{
	grouping_add_member(out, "group", summary->grouping, summary->group);
	object_count(out, "reports", summary->reports);
	object_count(out, "pairs", summary->pairs);
	object_count(out, "urls", summary->urls);
	add_pooled(out, summary->rates[SCOPE_ALL], RATE_SUCCESS);
}

static void add_other_rates(struct buf *out, const struct summary *summary)
{
	const struct rate *all = summary->rates[SCOPE_ALL];

	object_open(out, "report_mean");
	for (enum rate_kind kind = RATE_LINK_WORKS; kind < RATE_COUNT; kind++) {
		object_open(out, rate_specs[kind].name);
		close_rate(out, "reports", all[kind].reports, all[kind].mean);
	}
	object_close(out);
	for (enum scope scope = SCOPE_DIRECT; scope < SCOPE_COUNT; scope++) {
		object_open(out, scope_names[scope]);
		object_count(out, "pairs",
			     scope == SCOPE_DIRECT
				     ? summary->pairs - summary->inferred
				     : summary->inferred);
		add_pooled(out, summary->rates[scope], RATE_LINK_WORKS);
		object_close(out);
	}
	object_open(out, "corrected");
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++) {
		if (!rate_specs[kind].corrected)
			continue;
		object_open(out, rate_specs[kind].name);
		close_rate(out, "labels", summary->corrected[kind].labels,
			   summary->corrected[kind].estimate);
	}
	object_close(out);
}

static void add_counts(struct buf *out, const struct summary *summary)
{
	object_count(out, "failed_reports", summary->failed_reports);
	object_count(out, "sentences", summary->sentences);
	object_count(out, "findings", summary->findings);
	object_count(out, "new_findings", summary->new_findings);
	object_count(out, "dead_urls", summary->dead_urls);
	object_count(out, "unseen", summary->unseen);
	object_count(out, "mismatched", summary->mismatched);
	object_count(out, "labelled", summary->labelled);
	for (enum breakdown kind = 0; kind < BREAKDOWN_COUNT; kind++) {
		const char *name;

		object_open(out, breakdown_names[kind]);
		for (unsigned i = 0; (name = breakdown_part_name(kind, i)); i++)
			object_count(out, name, summary->parts[kind][i]);
		object_close(out);
	}
}

static void add_usage(struct buf *out, const struct summary *summary)
{
	object_open(out, "usage");
	for (enum cost cost = 0; cost < COST_COUNT; cost++) {
		object_open(out, cost_name(cost));
		object_count(out, "reports", summary->costs[cost].reports);
		object_number(out, "total", summary->costs[cost].total);
		object_number(out, "mean", summary->costs[cost].mean);
		object_close(out);
	}
	object_close(out);
	object_open(out, "judge_usage");
	for (enum tokens kind = 0; kind < TOKENS_COUNT; kind++)
		object_number(out, tokens_name(kind),
			      summary->judge_tokens[kind]);
	object_close(out);
}

void present_summary_records(const struct tally *tally, enum format format)
{
	struct buf out = {0};

	for (size_t i = 0; i < tally->groups.len; i++) {
		struct summary summary = summary_of(tally, tally->order[i]);

		object_text(&out, "type", STR("summary"));
		present_summary_head(&out, &summary);
		add_other_rates(&out, &summary);
		add_counts(&out, &summary);
		add_usage(&out, &summary);
		export_object(format, &out);
	}
}
