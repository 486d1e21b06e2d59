/* The embedded judge's reasons, and the fewest sentences that show them. */
#ifndef CITE_JUDGE_EXPLAIN_H
#define CITE_JUDGE_EXPLAIN_H

#include "judge/comparison.h"

/* With less of the claim than this, a passage speaks of something else. */
#define ENOUGH_IN_COMMON 0.45

/* The detail that the source clearly gives otherwise, or NULL. */
const struct difference *
explain_find_difference(const struct comparison *comparison);

/* Each sets the verdict, its reason and its evidence. */
void explain_support(const struct comparison *comparison,
		     struct judgment *judgment);
void explain_contradiction(const struct comparison *comparison, bool sure,
			   struct judgment *judgment);
/* `partial` or `absent`. The judgment has its relevance. */
void explain_gap(const struct comparison *comparison, bool sure,
		 struct judgment *judgment);

/* Gives the judgment's relevance its reason. */
void explain_relevance(const struct comparison *comparison,
		       struct judgment *judgment);

#endif
