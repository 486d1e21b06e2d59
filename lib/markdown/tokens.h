/* Taking everything that cites out of the Markdown, before cmark sees it. */
#ifndef CITE_MARKDOWN_TOKENS_H
#define CITE_MARKDOWN_TOKENS_H

#include "markdown/document.h"

/*
 * A token's index stands between these. They are punctuation, as the brackets
 * were that they replace, so emphasis beside them opens and closes as before.
 */
#define TOKEN_OPEN "⸠"
#define TOKEN_CLOSE "⸡"

/*
 * Fills the document's tokens from its `folded` text, and appends what is left
 * to `markdown`. That has no links, images, definitions, HTML or display math.
 */
void tokens_take(struct document *document, const struct traced *folded,
		 struct traced *markdown);

#endif
