/*
 * Words that only name a citation's source, and so belong in no claim: the
 * badges of chat products, as in "It floats. [Reuters +2](URL) It is cold",
 * and notes such as "(Source: NASA Earth Observatory, URL)".
 */
#ifndef CITE_MARKDOWN_CAPTIONS_H
#define CITE_MARKDOWN_CAPTIONS_H

#include "markdown/document.h"

/* Sets each link's `badge`, and blanks the words of the notes. */
void captions_find(struct document *document);

#endif
