/* Superscripts and subscripts in plain text: 10^6, x^(n + 1), CO₂ and T_c. */
#ifndef CITE_PAGE_NOTATION_H
#define CITE_PAGE_NOTATION_H

#include "core/buf.h"

/* Marks what `text` has from `start` on as raised, or else as lowered. */
void notation_mark(struct buf *text, size_t start, bool raised);

#endif
