/*
 * The single wrong word. A claim that differs from its source in one figure,
 * name or direction shares nearly all its words with it, so each such detail is
 * compared with what stands in the same surroundings there.
 */
#ifndef CITE_JUDGE_DETAILS_H
#define CITE_JUDGE_DETAILS_H

#include "judge/comparison.h"

/* Sets their features, and `replaced`, `unfound` and `negated`. */
void details_compare(struct comparison *comparison);

#endif
