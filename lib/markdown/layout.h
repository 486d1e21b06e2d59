/* The structure that plain text has only to the eye. */
#ifndef CITE_MARKDOWN_LAYOUT_H
#define CITE_MARKDOWN_LAYOUT_H

#include "markdown/document.h"

/* Whether the text starts as a Mermaid diagram does. */
bool layout_opens_diagram(struct str text);

/*
 * Where the paragraph ends that starts with line `first`: the index after its
 * last line. Wrapped lines are one paragraph, but many exports put a whole
 * paragraph on each line, with no blank one between.
 */
size_t layout_paragraph_end(const struct document *document, size_t first);

#endif
