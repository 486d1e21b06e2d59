/*
 * What became of a sentence, over all its pairs. Gates and findings both use
 * this one rule.
 *
 *	for each pair of the sentence, in any order:
 *		signs |= outcome_signs(&pair);
 *	outcome = outcome_of(signs);
 */
#ifndef CITE_STATS_OUTCOME_H
#define CITE_STATS_OUTCOME_H

#include "stats/pair.h"

/* Worst first. Those up to OUTCOME_DOUBTFUL are findings. */
enum outcome {
	OUTCOME_CONTRADICTED,  /* surely, and no source supports it */
	OUTCOME_DEAD,	       /* a link is dead, whatever the others say */
	OUTCOME_UNSUPPORTED,   /* surely, and every source was read */
	OUTCOME_MISATTRIBUTED, /* the page is not the work that is named */
	OUTCOME_DOUBTFUL,      /* the judge is not sure, or sources disagree */
	OUTCOME_UNCONFIRMED,   /* merely absent from a source we inferred */
	OUTCOME_UNCHECKED,     /* a source that may support it was not read */
	OUTCOME_SUPPORTED,     /* by one source, or by all jointly */
	OUTCOME_NOT_A_CLAIM,
	OUTCOME_COUNT,
};

static inline bool outcome_is_finding(enum outcome outcome)
{
	return outcome <= OUTCOME_DOUBTFUL;
}

extern const char *const outcome_names[OUTCOME_COUNT];

/* Signs fit in 16 bits. */
unsigned outcome_signs(const struct pair *pair);
enum outcome outcome_of(unsigned signs);

/* For `sentences_supported`: 1, 0, or SCORE_NULL where no pair has a score. */
int outcome_score(unsigned signs);

/* Whether every citation of the sentence is one that we inferred. */
bool outcome_is_inferred(unsigned signs);

/* The sign of a sentence that had this outcome in an earlier audit. */
unsigned outcome_sign_earlier(enum outcome outcome);

/* Whether it is a finding, and was none as bad earlier; see baseline.h. */
bool outcome_is_new(unsigned signs);

#endif
