/*
 * How well a judge agrees with a reference, which is reviewers or another
 * judge, from a stratified sample. cite-calibrate(1) gives the methods.
 */
#ifndef CITE_STATS_AGREEMENT_H
#define CITE_STATS_AGREEMENT_H

#include <stdbool.h>

#include "core/mem.h"
#include "stats/interval.h"
#include "stats/stratum.h"

/* Who gave a pair the score 1. A set of these is a cell of the table. */
enum voter {
	BY_JUDGE = 1,
	BY_REFERENCE = 2,
	BY_RIVAL = 4
};

#define CELL_COUNT 8

struct vote {
	unsigned cell;
	enum stratum stratum;
	double weight; /* how many pairs it was drawn to stand for */
	double p;      /* the judge's; NAN where it gave none */
};

/* All zeroes is empty. */
struct ballots {
	VEC(struct vote) votes;
	/* The weight of all judged pairs, with a vote or without. */
	double population[STRATUM_COUNT];
	/* Whether the votes stand for those, or only for themselves. */
	bool is_sample;
};

enum measure {
	MEASURE_BALANCED_ACCURACY,
	MEASURE_KAPPA,
	MEASURE_ACCURACY,
	MEASURE_SENSITIVITY,
	MEASURE_SPECIFICITY,
	MEASURE_JUDGE_RATE,
	MEASURE_REFERENCE_RATE,
	/* These two need BY_RIVAL, a second judge of the same pairs. */
	MEASURE_RIVAL_BALANCED_ACCURACY,
	MEASURE_LEAD_OVER_RIVAL,
	MEASURE_COUNT,
};

const char *measure_name(enum measure measure);
const char *measure_title(enum measure measure);

/* False where too much of a sample's population lies in strata with no vote. */
bool agreement_is_estimable(const struct ballots *ballots);

/* ESTIMATE_NONE where that is so, or the measure is undefined. */
struct estimate agreement_estimate(const struct ballots *ballots,
				   enum measure measure);

/* Both NAN unless every vote has a `p`, and the reference gives both scores. */
struct threshold {
	double p; /* pairs pass from here up */
	double balanced_accuracy;
};

/* Of equally good thresholds, the nearest to a half. Reorders the votes. */
struct threshold agreement_best_threshold(struct ballots *ballots);

#endif
