/*
 * The rate that reviewers would find in all the pairs, from those of them that
 * they labelled: a random sample of each stratum.
 */
#ifndef CITE_STATS_CORRECTION_H
#define CITE_STATS_CORRECTION_H

#include "stats/interval.h"
#include "stats/stratum.h"

struct stratum_counts {
	double judged, accepted;    /* pairs with a score; with a score of 1 */
	double labelled, confirmed; /* of those judged; with a label of 1 */
};

struct reviewed_report {
	struct stratum_counts strata[STRATUM_COUNT];
	double failed; /* pairs that fail with no need of a judge */
};

/* ESTIMATE_NONE where too much lies in strata that have no label. */
struct estimate correction_estimate(const struct reviewed_report *reports,
				    size_t count);

#endif
