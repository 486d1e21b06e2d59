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

struct calibration_group {
	struct panel panels[DIMENSION_COUNT];
};

/* Begin with grouping_init(), the two sets of scores, and zeroes. */
struct calibration {
	struct grouping grouping;
	struct labels *labels, *other_judge; /* borrowed; may be NULL */

	VEC(struct calibration_group) groups;
	size_t votes[REFERENCE_COUNT];
	bool left_out; /* a judged pair has no label, and none stands for it */
};

void calibration_release(struct calibration *calibration);

void calibration_add(struct calibration *calibration, struct record *record,
		     const struct pair *pair);

#endif
