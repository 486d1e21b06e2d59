/* Whether words of a claim and words of its source stand in the same place. */
#ifndef CITE_JUDGE_PLACE_H
#define CITE_JUDGE_PLACE_H

#include "judge/comparison.h"

/* Words [first, end) of one sentence. */
struct place {
	size_t first, end;
};

/* The words that `span` touches. */
struct place place_of(const struct words *words, struct span span);

struct str place_text(struct str text, const struct words *words,
		      struct place place);

/*
 * About how many of the words around `claimed` are also around `stated`, the
 * nearer counting for more: 0 for none, and 4 or more for a copied sentence.
 */
double place_likeness(const struct comparison *comparison, struct place claimed,
		      struct place stated);

#endif
