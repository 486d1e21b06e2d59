/* How much text of what kind each box of a page holds. */
#ifndef CITE_PAGE_TALLY_H
#define CITE_PAGE_TALLY_H

#include "page/hints.h"
#include "page/layout.h"

#define BOILERPLATE                                                            \
	(HINT_HIDDEN | HINT_CHROME | HINT_EXTRA | HINT_CONSENT |               \
	 HINT_COMMENTS | HINT_CREDIT | HINT_CAPTION | HINT_CONTROL |           \
	 HINT_GATE | HINT_TEASER)

/* Of a box with all that is inside it. */
struct tally {
	float prose;
	uint32_t bytes, linked, lines;
	uint32_t headings, linked_headings;
	bool has_headline;
	unsigned inside; /* the hints of the boxes in it */

	unsigned hints;	 /* its own, less those that its contents belie */
	unsigned within; /* those of the boxes around it too */
};

/* How many of a line's bytes count as running text. */
float tally_prose(const struct layout *layout, size_t index);

/* A tally for each box, for the caller to free. */
struct tally *tally_boxes(const struct layout *layout, bool is_thread);

#endif
