/* Telling the entries of source lists from the report's own lists. */
#ifndef CITE_MARKDOWN_ENTRIES_H
#define CITE_MARKDOWN_ENTRIES_H

#include "markdown/sources.h"

/* Adds each entry, and sets every line's `lists_sources` and `source_list`. */
void entries_read(struct document *document, struct sources *sources);

#endif
