/* What one report may hold. Real ones stay below a hundredth of each. */
#ifndef CITE_MARKDOWN_BOUNDS_H
#define CITE_MARKDOWN_BOUNDS_H

#include "core/str.h"

#define REPORT_MAX_MIB 16
#define REPORT_MAX_NESTING 100
#define REPORT_MAX_COLUMNS 500
#define REPORT_MAX_CELLS 250000
#define REPORT_MAX_SIGNS 2000000
#define REPORT_MAX_PAIRS 500000
/* Every pair repeats its sentence, so a short report could fill a disk. */
#define PAIRS_MAX_MIB 256

#define REPORT_MAX_BYTES ((size_t)REPORT_MAX_MIB << 20)
#define PAIRS_MAX_BYTES ((size_t)PAIRS_MAX_MIB << 20)

#define SPELL(number) #number
#define PAST_LIMIT(limit, what) "more than the limit of " SPELL(limit) " " what
#define TOO_LARGE PAST_LIMIT(REPORT_MAX_MIB, "MiB of text")
#define TOO_DEEP PAST_LIMIT(REPORT_MAX_NESTING, "nested lists and quotations")
#define TOO_MANY_PAIRS PAST_LIMIT(REPORT_MAX_PAIRS, "pairs")
#define PAIRS_TOO_LARGE PAST_LIMIT(PAIRS_MAX_MIB, "MiB of pairs")

/*
 * The limit on nesting, tables or signs that the Markdown is past, or NULL. To
 * be asked before cmark is, which pads every short row to its table's width
 * and takes some hundred bytes for every sign.
 */
const char *bounds_check(struct str markdown);

#endif
