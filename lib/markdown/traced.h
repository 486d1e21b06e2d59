/*
 * Text that remembers where each of its bytes stood in the report, however
 * often it is rewritten. All zeroes is empty.
 */
#ifndef CITE_MARKDOWN_TRACED_H
#define CITE_MARKDOWN_TRACED_H

#include "core/buf.h"
#include "text/span.h"

/* An origin is an offset into the report, with these above it. */
#define ORIGIN_EMPHASIS (UINT32_C(1) << 31)
#define ORIGIN_CODE (UINT32_C(1) << 30)
#define ORIGIN_OFFSET (ORIGIN_CODE - 1)

/* Set `len` lower to truncate. */
struct traced {
	char *ptr;
	uint32_t *origin;
	size_t len, cap;
};

static inline struct str traced_str(const struct traced *text)
{
	return (struct str){text->ptr, text->len};
}

static inline size_t traced_offset(const struct traced *text, size_t at)
{
	return text->origin[at] & ORIGIN_OFFSET;
}

void traced_reserve(struct traced *out, size_t extra);

/* Appends bytes that stand in the report as they are, from `offset` on. */
void traced_quote(struct traced *out, struct str bytes, size_t offset);

/* Appends bytes of our own, all with the one origin. */
void traced_add(struct traced *out, struct str bytes, size_t origin);

/* Appends part of another text, with `flags` added to its origins. */
void traced_copy(struct traced *out, const struct traced *from,
		 struct span part, uint32_t flags);

void traced_release(struct traced *text);

#endif
