/* The few attributes of a start tag that bear on a page's text or state. */
#ifndef CITE_PAGE_ATTRIBUTES_H
#define CITE_PAGE_ATTRIBUTES_H

#include "core/str.h"

/* Values are borrowed, with their character references as written. */
struct attributes {
	unsigned hints, id_hints;
	struct str name; /* or property, itemprop, http-equiv or rel */
	struct str content;
	struct str address; /* href or src */
	struct str type, datetime;
	uint16_t columns, rows; /* that a cell spans, or 0 */
	uint16_t start;		/* of a numbered list, or 0 */
	bool self_closing;
};

/* Reads from the end of a tag's name, and returns the offset after the tag. */
size_t attributes_read(struct str html, size_t at, struct attributes *found);

#endif
