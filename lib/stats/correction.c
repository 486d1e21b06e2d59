#include "stats/correction.h"

#include <math.h>

#include "stats/stratum.h"

struct stratum_counts {
	double judged, accepted;    /* pairs with a score; with a score of 1 */
	double labelled, confirmed; /* of those judged; with a label of 1 */
};

/* Of one report, or of all. */
struct review {
	struct stratum_counts strata[STRATUM_COUNT];
	double failed; /* pairs that fail with no need of a judge */
};

static void add_report(struct review *review, const struct tally_report *report,
		       enum rate_kind kind)
{
	for (size_t i = 0; i < report->profile_count; i++) {
		struct profile pair = report->profiles[i].profile;
		double count = report->profiles[i].count;
		bool on_fact = kind != RATE_RELEVANT;
		enum mark judge =
			on_fact ? pair.judge_fact : pair.judge_relevance;
		enum mark human =
			on_fact ? pair.human_fact : pair.human_relevance;
		struct stratum_counts *stratum = &review->strata[stratum_of(
			pair.judge_fact == MARK_PASS,
			pair.judge_relevance == MARK_FAIL)];

		if (judge == MARK_NONE) {
			review->failed +=
				kind == RATE_VERIFIED && pair.dead ? count : 0;
			continue;
		}
		stratum->judged += count;
		stratum->accepted += judge == MARK_PASS ? count : 0;
		stratum->labelled += human != MARK_NONE ? count : 0;
		stratum->confirmed += human == MARK_PASS ? count : 0;
	}
}

static double size_of(const struct review *report)
{
	double size = report->failed;

	for (size_t s = 0; s < STRATUM_COUNT; s++)
		size += report->strata[s].judged;
	return size;
}

/*
 * What the strata's rates predict for a report, and what its own labels add to
 * that. The judge stands where a stratum has no label.
 */
static double passes_in(const struct review *report, const struct review *all)
{
	double passes = 0;

	for (size_t s = 0; s < STRATUM_COUNT; s++) {
		const struct stratum_counts *own = &report->strata[s];
		const struct stratum_counts *whole = &all->strata[s];

		if (whole->labelled == 0) {
			passes += own->accepted;
			continue;
		}

		double rate = whole->confirmed / whole->labelled;

		passes += own->judged * rate +
			  (own->confirmed - own->labelled * rate) *
				  whole->judged / whole->labelled;
	}
	return passes;
}

/* Squares of the error that comes of labelling only a sample. */
struct sampling_error {
	double below, above, variance;
	double unlabelled; /* the share of pairs in strata without a label */
};

static struct sampling_error sampling_error(const struct review *all)
{
	struct sampling_error error = {0};

	for (size_t s = 0; s < STRATUM_COUNT; s++) {
		const struct stratum_counts *stratum = &all->strata[s];

		if (stratum->judged == 0)
			continue;

		double share = stratum->judged / size_of(all);
		double scale = share * share *
			       (1 - stratum->labelled / stratum->judged);
		struct estimate rate = {stratum->accepted / stratum->judged, 0,
					1};

		if (stratum->labelled == 0) {
			error.unlabelled += share;
		} else {
			rate = interval_wilson(stratum->confirmed /
						       stratum->labelled,
					       stratum->labelled);
			error.variance += scale * rate.value *
					  (1 - rate.value) / stratum->labelled;
		}
		error.below += scale * pow(rate.value - rate.low, 2);
		error.above += scale * pow(rate.high - rate.value, 2);
	}
	return error;
}

/* The interval that labels for every pair would leave, widened by `error`. */
static struct estimate estimate(const struct tally_group *group,
				enum rate_kind kind, const struct review *all,
				struct sampling_error error)
{
	struct cluster *clusters = xcalloc(group->count, sizeof(*clusters));

	for (size_t i = 0; i < group->count; i++) {
		struct review own = {0};

		add_report(&own, &group->reports[i], kind);
		clusters[i] = cluster_of(passes_in(&own, all), size_of(&own));
	}

	struct estimate rate =
		interval_clustered(clusters, group->count, error.variance);
	double below = hypot(rate.value - rate.low, sqrt(error.below));
	double above = hypot(rate.high - rate.value, sqrt(error.above));

	free(clusters);
	return (struct estimate){rate.value, fmax(rate.value - below, 0),
				 fmin(rate.value + above, 1)};
}

struct corrected_rate correction_estimate(const struct tally_group *group,
					  enum rate_kind kind)
{
	struct corrected_rate rate = {ESTIMATE_NONE};
	struct review all = {0};

	for (size_t i = 0; i < group->count; i++)
		add_report(&all, &group->reports[i], kind);
	for (size_t s = 0; s < STRATUM_COUNT; s++)
		rate.labels += (uint64_t)all.strata[s].labelled;

	struct sampling_error error = sampling_error(&all);

	if (rate.labels &&
	    error.unlabelled * size_of(&all) <=
		    STRATUM_MAX_UNLABELLED * (size_of(&all) - all.failed))
		rate.estimate = estimate(group, kind, &all, error);
	return rate;
}
