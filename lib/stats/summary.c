#include "stats/summary.h"

#include <math.h>

#include "stats/correction.h"

/* The reports of one group. */
struct reports {
	const struct tally_report *at;
	size_t len;
};

static const char *gap_name(enum gap gap)
{
	static const char *const names[GAP_COUNT] = {
		[GAP_BLOCKED] = "blocked",
		[GAP_UNREACHABLE] = "unreachable",
		[GAP_NO_URL] = "no_url",
		[GAP_NOT_FETCHED] = "not_fetched",
		[GAP_UNREADABLE] = "unreadable",
		[GAP_JUDGE_ERROR] = "judge_error",
		[GAP_NOT_JUDGED] = "not_judged",
	};

	return names[gap];
}

static const char *part_name(enum breakdown breakdown, unsigned index)
{
	switch (breakdown) {
	case BREAKDOWN_OUTCOMES:
		return outcome_name(index);
	case BREAKDOWN_CLASSES:
		return link_class_name(index);
	case BREAKDOWN_STATES:
		return state_name(index);
	case BREAKDOWN_VERDICTS:
		return verdict_name(index);
	default:
		return gap_name(index);
	}
}

struct parts summary_parts(const struct summary *summary,
			   enum breakdown breakdown)
{
	const struct {
		const uint64_t *counts;
		size_t len;
	} all[BREAKDOWN_COUNT] = {
		[BREAKDOWN_OUTCOMES] = {summary->outcomes, OUTCOME_COUNT},
		[BREAKDOWN_CLASSES] = {summary->classes, LINK_CLASS_COUNT},
		[BREAKDOWN_STATES] = {summary->states, STATE_COUNT},
		[BREAKDOWN_VERDICTS] = {summary->verdicts, VERDICT_COUNT},
		[BREAKDOWN_GAPS] = {summary->gaps, GAP_COUNT},
	};
	struct parts parts = {all[breakdown].len,
			      .counts = all[breakdown].counts};

	for (unsigned i = 0; i < parts.len; i++)
		parts.names[i] = part_name(breakdown, i);
	return parts;
}

double summary_mean_cost(const struct summary *summary, enum cost cost)
{
	uint64_t reports = summary->costed_reports[cost];

	return reports ? summary->costs[cost] / (double)reports : NAN;
}

static enum gap gap_of(const struct profile *profile)
{
	enum link_state state = profile->state;

	if (profile->verdict == VERDICT_ERROR)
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
	return profile->verdict == VERDICT_UNREADABLE ? GAP_UNREADABLE
						      : GAP_NOT_JUDGED;
}

static void count_pairs(struct summary *summary, const struct profile *profile,
			uint64_t count)
{
	summary->pairs += count;
	summary->states[profile->state] += count;
	summary->classes[state_class(profile->state)] += count;
	summary->verdicts[profile->verdict] += count;
	summary->inferred += profile->inferred * count;
	summary->unseen += profile->unseen * count;
	summary->mismatched += profile->mismatch * count;
	if (profile->human[DIMENSION_FACT] ||
	    profile->human[DIMENSION_RELEVANCE])
		summary->labelled += count;
	if (rate_mark(RATE_COVERAGE, profile) == MARK_FAIL)
		summary->gaps[gap_of(profile)] += count;
}

static void count_report(struct summary *summary,
			 const struct tally_report *report)
{
	summary->reports += report->key || report->recorded;
	summary->failed_reports += report->failed;
	summary->sentences += report->sentences.len;
	for (size_t i = 0; i < report->profile_count; i++)
		count_pairs(summary, &report->profiles[i].profile,
			    report->profiles[i].count);
	for (size_t i = 0; i < report->sentences.cap; i++) {
		uint64_t entry = report->sentences.slots[i];
		unsigned signs = entry & KEYSET_FLAGS;

		if (!entry)
			continue;
		summary->outcomes[outcome_of(signs)]++;
		summary->findings += outcome_is_finding(outcome_of(signs));
		summary->new_findings += outcome_is_new(signs);
	}
	for (size_t i = 0; i < COST_COUNT; i++) {
		if (!report->failed && !isnan(report->costs[i])) {
			summary->costs[i] += report->costs[i];
			summary->costed_reports[i]++;
		}
	}
}

static struct rate estimate_rate(struct reports reports, enum scope scope,
				 enum rate_kind kind)
{
	struct cluster *pooled = xcalloc(2 * reports.len + 1, sizeof(*pooled));
	struct cluster *mean = pooled + reports.len;
	struct rate rate = {0};

	for (size_t i = 0; i < reports.len; i++) {
		struct fraction own = rate_count(&reports.at[i], scope, kind);

		if (!own.n)
			continue;
		rate.k += own.k;
		rate.n += own.n;
		pooled[rate.reports] = cluster_of((double)own.k, (double)own.n,
						  AVERAGE_POOLED);
		mean[rate.reports++] =
			cluster_of((double)own.k, (double)own.n, AVERAGE_MEAN);
	}
	rate.pooled = interval_clustered(pooled, rate.reports, 0);
	rate.mean = interval_clustered(mean, rate.reports, 0);
	free(pooled);
	return rate;
}

/* One report shows no spread, but a link cited ten times was tried once. */
static void allow_for_repeated_links(struct rate *rate, uint64_t urls)
{
	if (rate->reports == 1 && urls && urls < rate->n)
		rate->pooled = rate->mean =
			interval_wilson(rate->pooled.value, (double)urls);
}

bool summary_corrects(enum rate_kind kind)
{
	return kind == RATE_RELEVANT || kind == RATE_FACT_CHECK ||
	       kind == RATE_VERIFIED;
}

static uint64_t count_review(struct reviewed_report *review,
			     const struct profile_count *pairs,
			     enum rate_kind kind)
{
	const struct profile *profile = &pairs->profile;
	enum dimension d =
		kind == RATE_RELEVANT ? DIMENSION_RELEVANCE : DIMENSION_FACT;
	struct stratum_counts *stratum = &review->strata[stratum_of(
		profile->judge[DIMENSION_FACT] - 1,
		profile->judge[DIMENSION_RELEVANCE] - 1)];

	if (profile->judge[d] == MARK_NONE) {
		review->failed += kind == RATE_VERIFIED && profile->dead
					  ? pairs->count
					  : 0;
		return 0;
	}
	stratum->judged += pairs->count;
	stratum->accepted += profile->judge[d] == MARK_PASS ? pairs->count : 0;
	if (profile->human[d] == MARK_NONE)
		return 0;
	stratum->labelled += pairs->count;
	stratum->confirmed += profile->human[d] == MARK_PASS ? pairs->count : 0;
	return pairs->count;
}

static struct corrected_rate correct_rate(struct reports reports,
					  enum rate_kind kind)
{
	struct reviewed_report *reviews =
		xcalloc(reports.len, sizeof(*reviews));
	struct corrected_rate rate = {0};

	for (size_t i = 0; i < reports.len; i++)
		for (size_t j = 0; j < reports.at[i].profile_count; j++)
			rate.labels += count_review(
				&reviews[i], &reports.at[i].profiles[j], kind);
	rate.estimate = correction_estimate(reviews, reports.len);
	free(reviews);
	return rate;
}

void summary_of(const struct tally *tally, size_t group,
		struct summary *summary)
{
	const struct tally_group *counts = &tally->groups.at[group];
	struct reports reports = {tally->reports.at + counts->first,
				  counts->count};

	*summary = (struct summary){.group = group};
	memcpy(summary->judge_tokens, counts->judge_tokens,
	       sizeof(summary->judge_tokens));
	for (size_t i = 0; i < counts->urls.cap; i++) {
		summary->urls += !!(counts->urls.slots[i] & URL_CITED);
		summary->dead_urls += !!(counts->urls.slots[i] & URL_DEAD);
	}
	for (size_t i = 0; i < reports.len; i++)
		count_report(summary, &reports.at[i]);
	for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
		for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
			summary->rates[scope][kind] =
				estimate_rate(reports, scope, kind);
		allow_for_repeated_links(
			&summary->rates[scope][RATE_LINK_WORKS], summary->urls);
	}
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
		summary->corrected[kind] =
			summary->labelled && summary_corrects(kind)
				? correct_rate(reports, kind)
				: (struct corrected_rate){ESTIMATE_NONE};
}
