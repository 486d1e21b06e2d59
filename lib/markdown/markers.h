/* The forms of a marker that points into a source list. */
#ifndef CITE_MARKDOWN_MARKERS_H
#define CITE_MARKDOWN_MARKERS_H

#include "core/buf.h"

/*
 * Reads what stands between a marker's brackets, such as "1, 3-5", "^1_2",
 * "cite: 3" or "12†L3-L9", and appends its labels, each with a newline.
 * Returns false, with nothing added, for anything else.
 */
bool marker_labels(struct str inside, struct buf *labels);

#endif
