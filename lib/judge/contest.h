/*
 * One detail of a claim, and what competes for its place in the source: its
 * own uses there, and rivals of the same kind. A place is a span of the words
 * of one sentence, and is known by the words around it.
 */
#ifndef CITE_JUDGE_CONTEST_H
#define CITE_JUDGE_CONTEST_H

#include "judge/comparison.h"

/* More details of one kind, or uses of one word, are not looked at. */
#define CONTEST_MAX_DETAILS 64
#define CONTEST_MAX_USES 200

/* The words that `span` touches. */
struct span place_of(const struct words *words, struct span span);

struct str place_text(struct str text, const struct words *words,
		      struct span place);

struct contest {
	struct comparison *comparison;
	struct span claimed;
	/*
	 * About how many of the words around the detail are also around its
	 * best use and its best rival, the nearer counting for more: 0 for
	 * none, 4 or more for a copied sentence, and negative with no entrant.
	 */
	double own, rival;
	struct span rival_place;
};

struct contest contest_begin(struct comparison *comparison,
			     struct span claimed);

/* Enters words of the source. Returns whether they are now the best rival. */
bool contest_enter(struct contest *contest, struct span stated, bool is_own);

/* From 0 to 1: how much better the rival fits. */
double contest_lead(const struct contest *contest);

/* From 0 to 1: the source has the detail, but in other company. */
double contest_adrift(const struct contest *contest);

/*
 * Raises `feature` to the lead, and adds a rival that leads to the comparison's
 * `replaced`. Empty texts stand for the places' own words.
 */
void contest_settle(const struct contest *contest, double *feature,
		    struct str claimed, struct str stated);

static inline void raise_to(double *feature, double value)
{
	*feature = MAX(*feature, value);
}

#endif
