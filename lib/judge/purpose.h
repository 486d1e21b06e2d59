/* Sentences that carry a citation but assert nothing. */
#ifndef CITE_JUDGE_PURPOSE_H
#define CITE_JUDGE_PURPOSE_H

#include "judge/judgment.h"

/*
 * "a question", "a proposal" and so on; NULL where the claim asserts something.
 * Advice such as "Use a sieve" may be what the source advises, so it counts as
 * an assertion where it has a figure or the source `speaks_to_it`.
 */
const char *purpose_other(const struct question *question, struct str statement,
			  bool speaks_to_it);

#endif
