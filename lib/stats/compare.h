/* The difference between two groups' rates. */
#ifndef CITE_STATS_COMPARE_H
#define CITE_STATS_COMPARE_H

#include "stats/rate.h"

struct difference {
	double rate, against;	/* NAN where a group has nothing to count */
	struct estimate change; /* `rate` less `against` */
};

struct comparison {
	const struct grouping *grouping; /* the tally's */
	size_t group, against;
	size_t field; /* the one in which they differ */
	size_t shared_questions;
	struct difference rates[AVERAGE_COUNT][RATE_COUNT];
};

/*
 * Compares each group of a finished tally with the one that has `value` for
 * this field and is otherwise alike, and names what has no counterpart. A NULL
 * `value` is the first in order. Reports on one question are paired.
 */
void compare_each(const struct tally *tally, size_t field, const char *value,
		  void (*take)(void *context, const struct comparison *),
		  void *context);

#endif
