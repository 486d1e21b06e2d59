/*
 * The rate that reviewers would find in all the pairs, from those of them that
 * they labelled: a random sample of each stratum.
 */
#ifndef CITE_STATS_CORRECTION_H
#define CITE_STATS_CORRECTION_H

#include "stats/rate.h"

struct corrected_rate {
	/* ESTIMATE_NONE where too much lies in strata that have no label. */
	struct estimate estimate;
	uint64_t labels;
};

struct corrected_rate correction_estimate(const struct tally_group *group,
					  enum rate_kind kind);

#endif
