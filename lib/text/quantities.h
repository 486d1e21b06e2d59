/* The numbers and dates of a text, to be compared by value. */
#ifndef CITE_TEXT_QUANTITIES_H
#define CITE_TEXT_QUANTITIES_H

#include "core/mem.h"
#include "text/span.h"
#include "text/units.h"

enum quantity_kind {
	QUANTITY_AMOUNT,
	QUANTITY_YEAR,
	QUANTITY_DAY, /* of a month: 314 is 14 March */
};

enum hedge {
	HEDGE_NONE,
	HEDGE_ABOUT,
	HEDGE_ABOVE,
	HEDGE_BELOW
};

struct quantity {
	struct span span; /* with its unit, without its hedge */
	enum quantity_kind kind;
	enum hedge hedge;
	size_t hedge_start; /* the span's own start where it has none */
	bool negative;	    /* it has a minus sign */
	bool falling;	    /* a word such as "fell" or "loss" stands for one */
	bool in_range;
	bool is_version; /* "Python 3.1" is no rounding of "Python 3.10" */
	double written;	 /* the digits alone: 1.5 in "$1.5 million" */
	double step;	 /* the last place that they show: 0.1 */
	double scale;	 /* 1e6 */
	const struct unit *unit; /* may be NULL */
	double other_scale; /* of "5m", or from a table's "in millions"; or 0 */
	double other_reading; /* of "1.500" or "3/4/2020"; otherwise 0 */
};

struct quantities {
	struct quantity *at;
	size_t len, cap;
};

/* Appends them in the text's order. Digits inside a name, "B52", are none. */
void quantities_find(struct str text, struct quantities *out);

/* Whether `claimed` is a fair way to say `stated`, rounded or converted. */
bool quantity_agrees(const struct quantity *claimed,
		     const struct quantity *stated);

/* Whether it agrees with any of them. */
bool quantities_bear_out(const struct quantities *stated,
			 const struct quantity *claimed);

/* Whether one could stand in the other's place: two years, two sums. */
bool quantity_is_like(const struct quantity *a, const struct quantity *b);

/* A bare count up to twelve, which a text may show without stating it. */
bool quantity_is_small_count(const struct quantity *quantity);

#endif
