/* From cmark-gfm's tree to lines of plain text. */
#ifndef CITE_MARKDOWN_TREE_H
#define CITE_MARKDOWN_TREE_H

#include "markdown/document.h"

/*
 * Fills the document's text and lines from what tokens_take() left. Code
 * blocks are dropped, unless they only wrap or indent prose. May refuse.
 */
void tree_read(struct document *document, const struct traced *markdown);

#endif
