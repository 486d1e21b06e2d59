/*
 * A borrowed run of bytes, with no terminator. All zeroes is the empty string.
 * Letter case and white space mean ASCII's, whatever the locale.
 */
#ifndef CITE_CORE_STR_H
#define CITE_CORE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct str {
	const char *ptr;
	size_t len;
};

#define STR(literal) ((struct str){"" literal, sizeof(literal) - 1})

/* The bytes of a variable, as a key for a table. */
#define STR_OF_VALUE(variable)                                                 \
	((struct str){(const char *)&(variable), sizeof(variable)})

/* The two arguments of "%.*s". */
#define STR_ARG(s) (int)(s).len, ((s).ptr ? (s).ptr : "")

#define NOT_FOUND SIZE_MAX

static inline bool ascii_is_digit(int c)
{
	return c >= '0' && c <= '9';
}

static inline bool ascii_is_upper(int c)
{
	return c >= 'A' && c <= 'Z';
}

static inline bool ascii_is_lower(int c)
{
	return c >= 'a' && c <= 'z';
}

static inline bool ascii_is_alpha(int c)
{
	return ascii_is_upper(c) || ascii_is_lower(c);
}

static inline bool ascii_is_alnum(int c)
{
	return ascii_is_alpha(c) || ascii_is_digit(c);
}

static inline bool ascii_is_space(int c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char ascii_lower(char c)
{
	return (char)(ascii_is_upper(c) ? c + ('a' - 'A') : c);
}

/* `text` may be NULL. */
static inline struct str str_of(const char *text)
{
	return (struct str){text, text ? strlen(text) : 0};
}

/* The byte at `index`, or 0 outside the string, so at index - 1 of 0 too. */
static inline char str_at(struct str s, size_t index)
{
	return (char)(index < s.len ? s.ptr[index] : '\0');
}

/* Bytes [start, end), both cut back to the string. */
static inline struct str str_slice(struct str s, size_t start, size_t end)
{
	end = end < s.len ? end : s.len;
	start = start < end ? start : end;
	return (struct str){start ? s.ptr + start : s.ptr, end - start};
}

static inline struct str str_from(struct str s, size_t start)
{
	return str_slice(s, start, s.len);
}

static inline bool str_equal(struct str a, struct str b)
{
	return a.len == b.len && (!a.len || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool str_is(struct str s, const char *text)
{
	return str_equal(s, str_of(text));
}

static inline bool str_starts(struct str s, const char *prefix)
{
	return str_is(str_slice(s, 0, strlen(prefix)), prefix);
}

static inline bool str_ends(struct str s, const char *suffix)
{
	return str_is(str_from(s, s.len - strlen(suffix)), suffix);
}

bool str_equal_nocase(struct str a, struct str b);
bool str_is_nocase(struct str s, const char *text);
bool str_starts_nocase(struct str s, const char *prefix);

/* The offset of the first `needle`, or NOT_FOUND. */
size_t str_find(struct str s, struct str needle);
size_t str_find_nocase(struct str s, struct str needle);

struct str str_trim(struct str s);

/* Returns what precedes the first `separator`, and moves `rest` past it. */
struct str str_cut(struct str *rest, char separator);

/* A terminated copy, for the caller to free. */
char *str_dup(struct str s) __attribute__((returns_nonnull));

/* A quick hash for tables. It differs between runs: never store it. */
uint64_t str_hash(struct str s);

#endif
