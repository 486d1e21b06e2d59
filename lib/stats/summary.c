#include "stats/summary.h"

#include <math.h>

const char *breakdown_part_name(enum breakdown breakdown, unsigned part)
{
	static const char *const gap_names[GAP_COUNT + 1] = {
		[GAP_BLOCKED] = "blocked",
		[GAP_UNREACHABLE] = "unreachable",
		[GAP_NO_URL] = "no_url",
		[GAP_NOT_FETCHED] = "not_fetched",
		[GAP_UNREADABLE] = "unreadable",
		[GAP_JUDGE_ERROR] = "judge_error",
		[GAP_NOT_JUDGED] = "not_judged",
	};

	switch (breakdown) {
	case BY_OUTCOME:
		return part < OUTCOME_COUNT ? outcome_names[part] : NULL;
	case BY_LINK_CLASS:
		return part < LINK_CLASS_COUNT ? link_class_name(part) : NULL;
	case BY_LINK_STATE:
		return part < STATE_COUNT ? state_name(part) : NULL;
	case BY_VERDICT:
		return part < VERDICT_COUNT ? verdict_name(part) : NULL;
	default:
		return gap_names[part];
	}
}

static enum gap gap_of(struct profile profile)
{
	enum link_state state = profile.state;

	if (profile.verdict == VERDICT_ERROR)
		return GAP_JUDGE_ERROR;
	if (state_class(state) == LINK_BLOCKED)
		return GAP_BLOCKED;
	if (state_class(state) == LINK_UNREACHABLE)
		return GAP_UNREACHABLE;
	if (state == STATE_NO_URL)
		return GAP_NO_URL;
	if (state == STATE_NOT_ALLOWED || state == STATE_NOT_CACHED ||
	    state == STATE_NO_NETWORK)
		return GAP_NOT_FETCHED;
	return profile.verdict == VERDICT_UNREADABLE ? GAP_UNREADABLE
						     : GAP_NOT_JUDGED;
}

static void count_pairs(struct summary *summary, struct profile profile,
			uint64_t count)
{
	summary->pairs += count;
	summary->parts[BY_LINK_STATE][profile.state] += count;
	summary->parts[BY_LINK_CLASS][state_class(profile.state)] += count;
	summary->parts[BY_VERDICT][profile.verdict] += count;
	summary->inferred += profile.inferred * count;
	summary->unseen += profile.unseen * count;
	summary->mismatched += profile.mismatch * count;
	if (profile.human_fact || profile.human_relevance)
		summary->labelled += count;
	if (rate_mark(RATE_COVERAGE, profile) == MARK_FAIL)
		summary->parts[BY_GAP][gap_of(profile)] += count;
}

static void count_report(struct summary *summary,
			 const struct tally_report *report)
{
	summary->reports += report->key || report->records;
	summary->failed_reports += report->failed;
	for (size_t i = 0; i < report->profile_count; i++)
		count_pairs(summary, report->profiles[i].profile,
			    report->profiles[i].count);
	for (struct keyset_walk walk = keyset_walk(&report->sentences);
	     keyset_next(&walk);) {
		summary->sentences++;
		summary->parts[BY_OUTCOME][outcome_of(walk.flags)]++;
		summary->findings += outcome_is_finding(outcome_of(walk.flags));
		summary->new_findings += outcome_is_new(walk.flags);
	}
}

static struct cost_total total_cost(const struct tally_group *group,
				    enum cost cost)
{
	uint64_t reports = 0;
	double total = 0;

	for (size_t i = 0; i < group->count; i++) {
		const struct tally_report *report = &group->reports[i];

		if (!report->failed && !isnan(report->costs[cost])) {
			total += report->costs[cost];
			reports++;
		}
	}
	total = reports ? total : NAN;
	return (struct cost_total){reports, total, total / (double)reports};
}

static struct rate estimate_rate(const struct tally_group *group, uint64_t urls,
				 enum scope scope, enum rate_kind kind)
{
	struct cluster *clusters = xcalloc(group->count + 1, sizeof(*clusters));
	struct rate rate = {0};

	for (size_t i = 0; i < group->count; i++) {
		struct cluster own =
			rate_count(&group->reports[i], scope, kind);

		rate.k += (uint64_t)own.passed;
		rate.n += (uint64_t)own.weight;
		if (own.weight > 0)
			clusters[rate.reports++] = own;
	}
	rate.pooled = interval_clustered(clusters, rate.reports, 0);
	for (size_t i = 0; i < rate.reports; i++)
		clusters[i] = cluster_weighed(clusters[i], AVERAGE_MEAN);
	rate.mean = interval_clustered(clusters, rate.reports, 0);
	free(clusters);

	/* One report shows no spread, but a link cited twice was tried once. */
	if (kind == RATE_LINK_WORKS && rate.reports == 1 && urls &&
	    urls < rate.n)
		rate.pooled = rate.mean =
			interval_wilson(rate.pooled.value, (double)urls);
	return rate;
}

struct summary summary_of(const struct tally *tally, size_t group)
{
	const struct tally_group *own = &tally->groups.at[group];
	struct summary summary = {&tally->grouping, group,
				  .judge_tokens = own->judge_tokens};

	for (struct keyset_walk walk = keyset_walk(&own->urls);
	     keyset_next(&walk);) {
		summary.urls += !!(walk.flags & URL_CITED);
		summary.dead_urls += !!(walk.flags & URL_DEAD);
	}
	for (size_t i = 0; i < own->count; i++)
		count_report(&summary, &own->reports[i]);
	for (enum cost cost = 0; cost < COST_COUNT; cost++)
		summary.costs[cost] = total_cost(own, cost);
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++) {
		for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
			summary.rates[scope][kind] =
				estimate_rate(own, summary.urls, scope, kind);
		summary.corrected[kind] =
			rate_specs[kind].corrected
				? correction_estimate(own, kind)
				: (struct corrected_rate){ESTIMATE_NONE};
	}
	return summary;
}
