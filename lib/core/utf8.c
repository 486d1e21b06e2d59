#include "core/utf8.h"

#include <utf8proc.h>

/* Returns the character's length, or less than 1 where it is invalid. */
static utf8proc_ssize_t decode(struct str s, size_t at, int32_t *character)
{
	return utf8proc_iterate((const uint8_t *)s.ptr + at,
				(utf8proc_ssize_t)(s.len - at), character);
}

int32_t utf8_next_wide(struct str s, size_t *at)
{
	int32_t character;
	utf8proc_ssize_t length = decode(s, *at, &character);

	*at += length > 0 ? (size_t)length : 1;
	return length > 0 ? character : UTF8_REPLACEMENT;
}

int32_t utf8_previous(struct str s, size_t *at)
{
	do
		--*at;
	while (*at && utf8_is_continuation(s.ptr[*at]));
	size_t start = *at;
	return utf8_next(s, &start);
}

void utf8_put(struct buf *out, int32_t character)
{
	uint8_t *end = (uint8_t *)buf_reserve(out, 4);

	out->len += (size_t)utf8proc_encode_char(character, end);
}

static bool starts_with_ascii_block(const char *bytes)
{
	uint64_t words[4];

	memcpy(words, bytes, sizeof(words));
	return !((words[0] | words[1] | words[2] | words[3]) &
		 UINT64_C(0x8080808080808080));
}

size_t utf8_valid_prefix(struct str s)
{
	enum {
		BLOCK = 32
	};
	size_t at = 0;

	while (at < s.len) {
		size_t end = MIN(at + BLOCK, s.len);

		if (end - at == BLOCK && starts_with_ascii_block(s.ptr + at))
			at = end;
		while (at < end) {
			int32_t character;
			utf8proc_ssize_t length =
				s.ptr[at] & 0x80 ? decode(s, at, &character)
						 : 1;
			if (length < 1)
				return at;
			at += (size_t)length;
		}
	}
	return at;
}

size_t utf8_count(struct str s)
{
	size_t count = 0;

#pragma omp simd reduction(+ : count)
	for (size_t i = 0; i < s.len; i++)
		count += !utf8_is_continuation(s.ptr[i]);
	return count;
}

struct str utf8_head(struct str s, size_t count)
{
	if (s.len <= count)
		return s;
	for (size_t i = 0; i < s.len; i++)
		if (!utf8_is_continuation(s.ptr[i]) && count-- == 0)
			return str_slice(s, 0, i);
	return s;
}
