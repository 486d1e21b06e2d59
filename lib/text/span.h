#ifndef CITE_TEXT_SPAN_H
#define CITE_TEXT_SPAN_H

#include "core/str.h"

/* Bytes [start, end) of a text, or those items of an array. */
struct span {
	size_t start, end;
};

static inline struct str span_text(struct str text, struct span span)
{
	return str_slice(text, span.start, span.end);
}

/* Where `part` lies in `text`. It is a slice of that, or all zeroes. */
static inline struct span span_of(struct str text, struct str part)
{
	size_t start = part.ptr ? (size_t)(part.ptr - text.ptr) : 0;

	return (struct span){start, start + part.len};
}

static inline size_t span_length(struct span span)
{
	return span.end - span.start;
}

static inline bool span_is_empty(struct span span)
{
	return span.start >= span.end;
}

#endif
