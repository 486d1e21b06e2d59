/*
 * How well a judge agrees with a reference, which is reviewers or another
 * judge, from a stratified sample. cite-calibrate(1) gives the methods.
 */
#ifndef CITE_STATS_AGREEMENT_H
#define CITE_STATS_AGREEMENT_H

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
	double p;      /* the judge's; INFINITY where it gave none */
	size_t count;  /* of votes that are alike in all the above */
};

/* All zeroes is empty. */
struct ballots {
	VEC(struct vote) votes;
	/* The weight of all judged pairs, with a vote or without. */
	double population[STRATUM_COUNT];
	/* Whether the votes stand for those, or only for themselves. */
	bool is_sample;
};

/* Memory grows only with the number of different votes. */
void ballots_add(struct ballots *ballots, struct vote vote);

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

extern const struct measure_spec {
	const char *name, *title;
	double least;
} measure_specs[MEASURE_COUNT];

struct agreement {
	size_t n, cells[CELL_COUNT];
	bool weighted;
	/* False where too much of a sample's population has no vote. */
	bool estimable;
	/* ESTIMATE_NONE where that is so, or a measure is undefined. */
	struct estimate measures[MEASURE_COUNT];
	/*
	 * The `p` from which pairs had best pass, of equally good ones the
	 * nearest to a half, and the balanced accuracy then. Both NAN unless
	 * every vote has a `p`, and the reference gives both scores.
	 */
	double threshold, accuracy_at_threshold;
};

/* Reorders the votes. */
struct agreement agreement_of(struct ballots *ballots);

#endif
