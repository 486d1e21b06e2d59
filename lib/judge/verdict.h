/* From what was measured about a pair to its verdict, reasons and evidence. */
#ifndef CITE_JUDGE_VERDICT_H
#define CITE_JUDGE_VERDICT_H

#include "judge/comparison.h"

/* As language_of() gives them. */
struct languages {
	const char *claim, *source;
};

/*
 * The most that the probability of support can be: under a half where the
 * source lacks a figure of the claim, its subject, or all of its words.
 */
double verdict_ceiling(const struct features *features);

/* `comparison` has the model's features too. */
void verdict_reach(const struct comparison *comparison,
		   struct languages languages, struct judgment *judgment);

#endif
