/*
 * The single wrong word. A claim that differs from its source in one figure,
 * name or direction shares nearly all its words with it, so each such detail is
 * compared with what stands in the same surroundings there.
 *
 * Each of these sets its own features, and may set `replaced` and `unfound`.
 */
#ifndef CITE_JUDGE_DETAILS_H
#define CITE_JUDGE_DETAILS_H

#include "judge/comparison.h"

void figures_compare(struct comparison *comparison);
void names_compare(struct comparison *comparison);
void polarity_compare(struct comparison *comparison);

/*
 * Before those: sets `stated`, and gives each figure of the statement that the
 * source bears out the source's own spelling. To the model, 96.8 is not 96.77.
 */
void figures_respell(struct comparison *comparison);

#endif
