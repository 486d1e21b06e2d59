/* Superscripts and subscripts in plain text: 10^6, x^(n + 1), CO₂ and T_c. */
#ifndef CITE_PAGE_NOTATION_H
#define CITE_PAGE_NOTATION_H

#include "core/buf.h"

enum notation {
	NOTATION_RAISED,
	NOTATION_LOWERED,
	NOTATION_NOTE, /* raised, but a link: [2] */
};

/* Marks what `text` has from `start` on. */
void notation_mark(struct buf *text, size_t start, enum notation notation);

#endif
