/* The words and signs that stand beside a number. */
#ifndef CITE_TEXT_UNITS_H
#define CITE_TEXT_UNITS_H

#include "core/str.h"

struct unit {
	const char *names;     /* a word list */
	const char *measure;   /* one string for each thing measured */
	double factor, offset; /* to the base unit of that measure */
};

/* Each reads the longest name that begins `text`, and gives its `length`. */
const struct unit *unit_at(struct str text, size_t *length);

/* "million" and the like, or 1. A lone letter counts only if `is_money`. */
double scale_at(struct str text, bool is_money, size_t *length);

/* Whether the unit is a currency, which may also stand before its number. */
bool unit_is_money(const struct unit *unit);

bool unit_is_percent(const struct unit *unit);

#endif
