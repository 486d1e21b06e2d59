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

static inline bool span_is_empty(struct span span)
{
	return span.start >= span.end;
}

#endif
