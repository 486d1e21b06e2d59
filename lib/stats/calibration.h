/* Judged pairs beside their labels and another judge's scores, by group. */
#ifndef CITE_STATS_CALIBRATION_H
#define CITE_STATS_CALIBRATION_H

#include "stats/agreement.h"
#include "stats/grouping.h"
#include "stats/labels.h"

enum reference {
	REFERENCE_HUMAN,
	REFERENCE_OTHER_JUDGE,
	REFERENCE_COUNT
};

static inline const char *reference_name(enum reference reference)
{
	return reference == REFERENCE_HUMAN ? "human" : "other_judge";
}

struct panel {
	struct ballots against[REFERENCE_COUNT];
	struct ballots three_way; /* labelled pairs that both judges scored */
};

/* Begin with grouping_init(), the two sets of scores, and zeroes. */
struct calibration {
	struct grouping grouping;
	struct labels *labels, *other_judge; /* borrowed; may be NULL */

	VEC(struct panel) panels; /* for each group, one for each dimension */
	size_t votes[REFERENCE_COUNT];
	bool left_out; /* a judged pair has no label, and none stands for it */
};

void calibration_add(struct calibration *calibration, struct record *record,
		     const struct pair *pair);

/* After the last pair. Says so where it can give only counts. */
struct agreement calibration_result(struct calibration *calibration,
				    size_t group, enum dimension dimension,
				    enum reference reference);

#endif
