#include "stats/correction.h"

#include <math.h>

#include "core/mem.h"

static struct reviewed_report sum_of(const struct reviewed_report *reports,
				     size_t count)
{
	struct reviewed_report sum = {0};

	for (size_t i = 0; i < count; i++) {
		sum.failed += reports[i].failed;
		for (size_t s = 0; s < STRATUM_COUNT; s++) {
			sum.strata[s].judged += reports[i].strata[s].judged;
			sum.strata[s].accepted += reports[i].strata[s].accepted;
			sum.strata[s].labelled += reports[i].strata[s].labelled;
			sum.strata[s].confirmed +=
				reports[i].strata[s].confirmed;
		}
	}
	return sum;
}

static double size_of(const struct reviewed_report *report)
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
static double passes_in(const struct reviewed_report *report,
			const struct reviewed_report *all)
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

static struct sampling_error sampling_error(const struct reviewed_report *all)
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

struct estimate correction_estimate(const struct reviewed_report *reports,
				    size_t count)
{
	struct reviewed_report all = sum_of(reports, count);
	struct sampling_error error = sampling_error(&all);

	if (size_of(&all) == all.failed ||
	    error.unlabelled * size_of(&all) >
		    STRATUM_MAX_UNLABELLED * (size_of(&all) - all.failed))
		return ESTIMATE_NONE;

	struct cluster *clusters = xcalloc(count, sizeof(*clusters));

	for (size_t i = 0; i < count; i++)
		clusters[i] = cluster_of(passes_in(&reports[i], &all),
					 size_of(&reports[i]), AVERAGE_POOLED);

	/* The interval that labels for every pair would leave, then widened. */
	struct estimate rate =
		interval_clustered(clusters, count, error.variance);

	free(clusters);
	rate.low = fmax(rate.value -
				hypot(rate.value - rate.low, sqrt(error.below)),
			0);
	rate.high = fmin(
		rate.value + hypot(rate.high - rate.value, sqrt(error.above)),
		1);
	return rate;
}
