/*
 * Passages from a text too long to index. An outline, a quarter of its size,
 * notes which words each stretch has, and a claim indexes only the best few.
 */
#ifndef CITE_FETCH_OUTLINE_H
#define CITE_FETCH_OUTLINE_H

#include "text/passages.h"

/* Read-only once built, so threads may share it. All zeroes is none. */
struct outline {
	struct str text;
	VEC(struct stretch) stretches;
};

/* `text` must outlive the outline. */
struct outline outline_of(struct str text);
void outline_release(struct outline *outline);

/* As passages_choose(). */
void outline_choose(const struct outline *outline,
		    const struct passage_query *query, size_t max_chars,
		    struct spans *chosen);

#endif
