#include "core/str.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/mem.h"

bool str_equal_nocase(struct str a, struct str b)
{
	if (a.len != b.len)
		return false;
	for (size_t i = 0; i < a.len; i++)
		if (ascii_lower(a.ptr[i]) != ascii_lower(b.ptr[i]))
			return false;
	return true;
}

bool str_is_nocase(struct str s, const char *text)
{
	return str_equal_nocase(s, str_of(text));
}

bool str_starts_nocase(struct str s, const char *prefix)
{
	return str_is_nocase(str_slice(s, 0, strlen(prefix)), prefix);
}

size_t str_find(struct str s, struct str needle)
{
	if (!needle.len)
		return 0;
	const char *found =
		s.len ? memmem(s.ptr, s.len, needle.ptr, needle.len) : NULL;
	return found ? (size_t)(found - s.ptr) : NOT_FOUND;
}

size_t str_find_nocase(struct str s, struct str needle)
{
	for (size_t i = 0; i + needle.len <= s.len; i++)
		if (str_equal_nocase(str_slice(s, i, i + needle.len), needle))
			return i;
	return NOT_FOUND;
}

struct str str_trim(struct str s)
{
	size_t start = 0;

	while (s.len && ascii_is_space(s.ptr[s.len - 1]))
		s.len--;
	while (start < s.len && ascii_is_space(s.ptr[start]))
		start++;
	return str_from(s, start);
}

struct str str_cut(struct str *rest, char separator)
{
	const char *found =
		rest->len ? memchr(rest->ptr, separator, rest->len) : NULL;
	struct str head = {rest->ptr,
			   found ? (size_t)(found - rest->ptr) : rest->len};

	*rest = str_from(*rest, head.len + 1);
	return head;
}

char *str_dup(struct str s)
{
	char *copy = xrealloc(NULL, s.len + 1, 1);

	if (s.len)
		memcpy(copy, s.ptr, s.len);
	copy[s.len] = '\0';
	return copy;
}

uint64_t str_hash(struct str s)
{
	/* A randomised address, so that no page can be written to collide. */
	static const char seed;

	return XXH3_64bits_withSeed(s.ptr, s.len, (uintptr_t)&seed);
}
