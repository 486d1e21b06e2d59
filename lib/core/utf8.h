/* UTF-8, on utf8proc. A character is a code point. */
#ifndef CITE_CORE_UTF8_H
#define CITE_CORE_UTF8_H

#include "core/buf.h"

#define UTF8_BOM "\xef\xbb\xbf"
#define UTF8_REPLACEMENT 0xfffd

static inline bool utf8_is_continuation(char c)
{
	return (c & 0xc0) == 0x80;
}

static inline struct str utf8_without_bom(struct str s)
{
	return str_starts(s, UTF8_BOM) ? str_from(s, strlen(UTF8_BOM)) : s;
}

int32_t utf8_next_wide(struct str s, size_t *at);

/*
 * The character at `*at`, which must be inside `s` and is moved past it. An
 * invalid byte reads as UTF8_REPLACEMENT.
 */
static inline int32_t utf8_next(struct str s, size_t *at)
{
	if (s.ptr[*at] & 0x80)
		return utf8_next_wide(s, at);
	return (unsigned char)s.ptr[(*at)++];
}

/* The character that ends at `*at`, which must not be 0 and is moved back. */
int32_t utf8_previous(struct str s, size_t *at);

/* The character that starts, or ends, at `at`; 0 past either end. */
static inline int32_t utf8_at(struct str s, size_t at)
{
	return at < s.len ? utf8_next(s, &at) : 0;
}

static inline int32_t utf8_before(struct str s, size_t at)
{
	return at ? utf8_previous(s, &at) : 0;
}

void utf8_put(struct buf *out, int32_t character);

/* How many leading bytes are valid: `s.len` when all are. */
size_t utf8_valid_prefix(struct str s);

size_t utf8_count(struct str s);

/* The first `count` characters. */
struct str utf8_head(struct str s, size_t count);

#endif
