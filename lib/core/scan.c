#include "core/scan.h"

#include <endian.h>
#include <math.h>

#include "core/utf8.h"

static const char escape_names[] = "\"\\/bfnrt";
static const char escape_values[] = "\"\\/\b\f\n\r\t";

/* Most of a record is the inside of strings, so this goes a word at a time. */
static inline size_t plain_length(struct str text)
{
	const uint64_t ones = UINT64_C(0x0101010101010101);
	size_t at = 0;

	for (; at + sizeof(uint64_t) <= text.len; at += sizeof(uint64_t)) {
		uint64_t word;

		memcpy(&word, text.ptr + at, sizeof(word));
		word = le64toh(word);

		/* A byte borrows if it is a quote, a backslash or a control. */
		uint64_t found =
			(((word ^ ones * '"') - ones) |
			 ((word ^ ones * '\\') - ones) | (word - ones * ' ')) &
			~word & ones * 0x80;

		if (found)
			return at + (size_t)__builtin_ctzll(found) / 8;
	}
	while (at < text.len && (unsigned char)text.ptr[at] >= ' ' &&
	       text.ptr[at] != '"' && text.ptr[at] != '\\')
		at++;
	return at;
}

static char peek(const struct scan *scan)
{
	return str_at(scan->text, scan->at);
}

static bool accept(struct scan *scan, char c)
{
	bool found = peek(scan) == c;

	scan->at += found;
	return found;
}

static inline void skip_space(struct scan *scan)
{
	for (char c; (c = peek(scan)) <= ' ' &&
		     (c == ' ' || c == '\t' || c == '\n' || c == '\r');)
		scan->at++;
}

static bool fail(struct scan *scan, const char *cause)
{
	scan->error = scan->at < scan->text.len ? cause : "it ends too early";
	return false;
}

/* The value of the "\uXXXX" at `at`, or -1. */
static int32_t code_unit(struct str text, size_t at)
{
	int32_t unit = 0;

	if (!str_starts(str_from(text, at), "\\u"))
		return -1;
	for (size_t i = at + 2; i < at + 6; i++) {
		char c = ascii_lower(str_at(text, i));

		if (ascii_is_digit(c))
			unit = unit * 16 + (c - '0');
		else if (c >= 'a' && c <= 'f')
			unit = unit * 16 + (c - 'a' + 10);
		else
			return -1;
	}
	return unit;
}

static bool skip_string(struct scan *scan)
{
	for (scan->at++;;) {
		scan->at += plain_length(str_from(scan->text, scan->at));
		if (accept(scan, '"'))
			return true;
		if (peek(scan) != '\\')
			return fail(scan, "control character in a string");

		char name = str_at(scan->text, scan->at + 1);

		if (name && strchr(escape_names, name))
			scan->at += 2;
		else if (code_unit(scan->text, scan->at) >= 0)
			scan->at += 6;
		else
			return fail(scan, "invalid escape in a string");
	}
}

static bool skip_digits(struct scan *scan)
{
	size_t start = scan->at;

	while (ascii_is_digit(peek(scan)))
		scan->at++;
	return scan->at > start || fail(scan, "expected a digit");
}

static bool skip_number(struct scan *scan)
{
	if (!accept(scan, '0') && !skip_digits(scan))
		return false;
	if (accept(scan, '.') && !skip_digits(scan))
		return false;
	if (!accept(scan, 'e') && !accept(scan, 'E'))
		return true;
	if (!accept(scan, '+'))
		accept(scan, '-');
	return skip_digits(scan);
}

static bool skip_word(struct scan *scan, const char *word)
{
	if (!str_starts(str_from(scan->text, scan->at), word))
		return fail(scan, "expected a value");
	scan->at += strlen(word);
	return true;
}

static bool skip_container(struct scan *scan)
{
	if (scan->depth >= SCAN_MAX_DEPTH)
		return fail(scan, "nested too deeply");

	struct scan inner = scan_begin(str_from(scan->text, scan->at));

	inner.depth = scan->depth + 1;
	while (scan_next(&inner))
		;
	scan->at += inner.at;
	scan->error = inner.error;
	return !scan->error;
}

/* NaN and Infinity are not JSON, but Python writes them and jq reads them. */
static bool skip_value(struct scan *scan)
{
	switch (peek(scan)) {
	case '{':
	case '[':
		return skip_container(scan);
	case 't':
		return skip_word(scan, "true");
	case 'f':
		return skip_word(scan, "false");
	case 'n':
		return skip_word(scan, "null");
	case 'N':
		return skip_word(scan, "NaN");
	default:
		accept(scan, '-');
		return ascii_is_digit(peek(scan)) ? skip_number(scan)
						  : skip_word(scan, "Infinity");
	}
}

static inline bool take_value(struct scan *scan, struct str *raw)
{
	size_t start = scan->at;

	/* Most values, and all keys, are strings. */
	if (!(peek(scan) == '"' ? skip_string(scan) : skip_value(scan)))
		return false;
	*raw = str_slice(scan->text, start, scan->at);
	skip_space(scan);
	return true;
}

static bool take_key(struct scan *scan)
{
	if (peek(scan) != '"')
		return fail(scan, "expected a key in double quotes");
	if (!take_value(scan, &scan->key))
		return false;
	if (!accept(scan, ':'))
		return fail(scan, "expected a colon");
	skip_space(scan);
	return true;
}

struct scan scan_begin(struct str text)
{
	struct scan scan = {.text = text};

	skip_space(&scan);
	if (accept(&scan, '{'))
		scan.closer = '}';
	else if (accept(&scan, '['))
		scan.closer = ']';
	else
		scan.error = "expected an object";
	skip_space(&scan);
	return scan;
}

bool scan_next(struct scan *scan)
{
	if (scan->error || accept(scan, scan->closer))
		return false;
	if (scan->value.len && !accept(scan, ','))
		return fail(scan, "expected a comma or a closing bracket");
	skip_space(scan);
	return (scan->closer == ']' || take_key(scan)) &&
	       take_value(scan, &scan->value);
}

const char *scan_check(struct str text)
{
	struct scan scan = scan_begin(text);

	while (scan_next(&scan))
		;
	return scan.error;
}

jv_kind scan_kind(struct str raw)
{
	switch (str_at(raw, 0)) {
	case '\0':
		return JV_KIND_INVALID;
	case '"':
		return JV_KIND_STRING;
	case '{':
		return JV_KIND_OBJECT;
	case '[':
		return JV_KIND_ARRAY;
	case 't':
		return JV_KIND_TRUE;
	case 'f':
		return JV_KIND_FALSE;
	case 'n':
	case 'N':
		return JV_KIND_NULL;
	default:
		return JV_KIND_NUMBER;
	}
}

bool scan_number(struct str raw, double *number)
{
	if (scan_kind(raw) != JV_KIND_NUMBER)
		return false;
	/* A checked value lies in a container, whose bracket stops strtod. */
	double value = raw.len == 1 ? *raw.ptr - '0' : strtod(raw.ptr, NULL);

	if (isfinite(value))
		*number = value;
	return isfinite(value);
}

/* Appends the escape that starts `text`, and returns its length. */
static size_t unescape(struct str text, struct buf *out)
{
	int32_t unit = code_unit(text, 0);

	if (unit < 0) {
		const char *name = strchr(escape_names, text.ptr[1]);

		buf_putc(out, escape_values[name - escape_names]);
		return 2;
	}

	int32_t low = unit >> 10 == 0xd800 >> 10 ? code_unit(text, 6) : 0;

	if (low >= 0xdc00 && low <= 0xdfff) {
		utf8_put(out, 0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff));
		return 12;
	}
	utf8_put(out, unit >> 11 == 0xd800 >> 11 ? UTF8_REPLACEMENT : unit);
	return 6;
}

struct str scan_string(struct str raw, struct buf *scratch)
{
	if (scan_kind(raw) != JV_KIND_STRING)
		return (struct str){0};

	struct str rest = str_slice(raw, 1, raw.len - 1);
	size_t plain = plain_length(rest);

	if (plain == rest.len)
		return rest;
	scratch->len = 0;
	buf_reserve(scratch, rest.len);
	for (; plain < rest.len; plain = plain_length(rest)) {
		buf_add(scratch, str_slice(rest, 0, plain));
		rest = str_from(rest, plain);
		rest = str_from(rest, unescape(rest, scratch));
	}
	buf_add(scratch, rest);
	return buf_str(scratch);
}

/* How many bytes of `path` the raw key spells, or NOT_FOUND. */
static size_t key_prefix(struct str key, struct str path)
{
	char first = str_at(key, 1);

	if (first != str_at(path, 0) && first != '\\')
		return NOT_FOUND;

	struct buf scratch = {0};
	struct str name = scan_string(key, &scratch);
	bool matches = str_equal(name, str_slice(path, 0, name.len));

	buf_release(&scratch);
	return matches ? name.len : NOT_FOUND;
}

bool scan_key_is(struct str key, struct str name)
{
	return key_prefix(key, name) == name.len;
}

struct str scan_member_path(struct str key, struct str value, struct str path)
{
	size_t length = key_prefix(key, path);

	if (length == path.len)
		return value;
	if (str_at(path, length) == '.')
		return scan_path(value, str_from(path, length + 1));
	return (struct str){0};
}

struct str scan_path(struct str raw, struct str path)
{
	struct str found = {0};

	if (scan_kind(raw) != JV_KIND_OBJECT)
		return found;
	/* Of repeated keys the last counts, as in jq. */
	for (struct scan scan = scan_begin(raw); scan_next(&scan);) {
		struct str value = scan_member_path(scan.key, scan.value, path);

		if (value.len)
			found = value;
	}
	return found;
}

static void add_escaped(struct buf *out, struct str text)
{
	for (;;) {
		size_t plain = plain_length(text);

		buf_add(out, str_slice(text, 0, plain));
		if (plain == text.len)
			return;

		char c = text.ptr[plain];

		buf_putc(out, '\\');
		if (c == '\n')
			buf_putc(out, 'n');
		else if (c >= ' ')
			buf_putc(out, c);
		else
			buf_printf(out, "u%04x", (unsigned)c);
		text = str_from(text, plain + 1);
	}
}

/* jv appends a character at a time, which is too slow for whole reports. */
void json_quote(struct buf *out, struct str text)
{
	buf_putc(out, '"');
	while (text.len) {
		size_t valid = utf8_valid_prefix(text);

		add_escaped(out, str_slice(text, 0, valid));
		if (valid < text.len)
			utf8_put(out, UTF8_REPLACEMENT);
		text = str_from(text, valid + 1);
	}
	buf_putc(out, '"');
}
