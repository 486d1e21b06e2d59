/* The part of a source's text that one record carries. */
#ifndef CITE_FETCH_EXCERPT_H
#define CITE_FETCH_EXCERPT_H

#include "fetch/source.h"
#include "text/passages.h"

/* Characters [start, end) of the whole text, on one page of a PDF. */
struct excerpt_span {
	size_t start, end;
	size_t page; /* from 1; 0 outside a PDF */
};

struct excerpt {
	struct buf text; /* the spans, joined by newlines */
	VEC(struct excerpt_span) spans;
	size_t chars; /* of the whole text */
};

/*
 * Fills `excerpt` with at most `max_chars` characters, or all for 0: those that
 * bear most on `query`, or the first where that is NULL or empty. Threads may
 * share a source, which is indexed once.
 */
void excerpt_choose(struct excerpt *excerpt, struct source *source,
		    const struct passage_query *query, size_t max_chars);
void excerpt_release(struct excerpt *excerpt);

/* Appends the words that a URL's "#:~:text=" directives point at. */
void excerpt_hint(struct buf *out, struct str url);

#endif
