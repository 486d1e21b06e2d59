/* Author-year markers: "(Lee et al., 2011; Kim 2020)" and "Lee (2011)". */
#ifndef CITE_MARKDOWN_AUTHORS_H
#define CITE_MARKDOWN_AUTHORS_H

#include "markdown/sources.h"

/*
 * Makes tokens of those that match an entry of a source list, or a work that
 * the report names. One that matches two has no URL.
 */
void authors_mark(struct document *document, struct sources *sources);

#endif
