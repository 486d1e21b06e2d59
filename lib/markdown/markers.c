#include "markdown/markers.h"

#include "core/utf8.h"

/* A longer range is a span of values, not of sources. */
#define MAX_RANGE 50
#define MAX_FOOTNOTE_NAME 64

/* What may stand before a number. */
static const char *const prefixes[] = {
	"citation", "cite", "sources", "source", "references", "reference",
	"refs",	    "ref",  "web",     "post",	 "doc",	       "来源",
	"文献",	    "^",    "#",       NULL,
};

static const char *const separators[] = {
	",", ";", "，", "；", "、", "and ", "][", "\\]\\[", NULL,
};

static const char *const dashes[] = {"--", "-", "–", "—", "‑", "~", NULL};

/* After one of these, the rest says where in the source to look. */
static const char *const locators[] = {
	"†",	", p.",	 ", pp.",   ", page ", ", sec",
	", ch", ", fig", ", table", NULL,
};

static void skip_any(struct str *text, const char *bytes)
{
	while (text->len && strchr(bytes, text->ptr[0]))
		*text = str_from(*text, 1);
}

static bool take(struct str *text, const char *const *choices)
{
	for (; text->len && *choices; choices++)
		if (ascii_lower(text->ptr[0]) == **choices &&
		    str_starts_nocase(*text, *choices)) {
			*text = str_from(*text, strlen(*choices));
			skip_any(text, " ");
			return true;
		}
	return false;
}

/* 0 where there is none, and for what reads as a year or a quantity. */
static unsigned take_number(struct str *text)
{
	unsigned number = 0;
	size_t digits = 0;

	while (digits < 5 && ascii_is_digit(str_at(*text, digits)))
		number = number * 10 + (unsigned)(text->ptr[digits++] - '0');
	*text = str_from(*text, digits);
	skip_any(text, " ");
	return number < 1500 ? number : 0;
}

static bool add_numbers(struct str text, struct buf *labels)
{
	do {
		if (take(&text, prefixes))
			skip_any(&text, ":. ");

		unsigned first = take_number(&text);
		unsigned last =
			take(&text, dashes) ? take_number(&text) : first;

		if (!first || last < first || last - first >= MAX_RANGE)
			return false;
		for (; first <= last; first++) {
			buf_add_number(labels, first);
			buf_putc(labels, '\n');
		}
		if (take(&text, locators))
			return true;
	} while (take(&text, separators));
	return !text.len;
}

static bool add_footnote(struct str name, struct buf *labels)
{
	size_t start = labels->len;

	for (size_t i = 0; i < name.len; i++) {
		char c = name.ptr[i];

		if (ascii_is_alnum(c) || c & 0x80 || strchr("_-.:", c))
			buf_putc(labels, ascii_lower(c));
		else if (c != '\\')
			return false;
	}
	buf_putc(labels, '\n');
	return labels->len > start + 1 && name.len <= MAX_FOOTNOTE_NAME;
}

bool marker_labels(struct str inside, struct buf *labels)
{
	size_t start = labels->len;

	/* Exports wrap and escape a number in every way. */
	skip_any(&inside, "[(\\*_ ");
	while (inside.len && strchr("])\\*_^ ", inside.ptr[inside.len - 1]))
		inside.len--;
	if (add_numbers(inside, labels))
		return true;
	labels->len = start;
	if (str_starts(inside, "^") &&
	    add_footnote(str_from(inside, 1), labels))
		return true;
	labels->len = start;
	return false;
}

size_t marker_superscript(struct str text, struct buf *digits)
{
	static const uint32_t raised[] = U"⁰¹²³⁴⁵⁶⁷⁸⁹˒,⁻";
	static const char plain[] = "0123456789,,-";
	size_t length = 0, kept = digits->len;

	for (size_t at = 0; at < text.len;) {
		int32_t c = utf8_next(text, &at);
		size_t i = 0;

		while (plain[i] && raised[i] != (uint32_t)c)
			i++;
		if (!plain[i] || (!length && !ascii_is_digit(plain[i])))
			break;
		buf_putc(digits, plain[i]);
		if (ascii_is_digit(plain[i])) {
			length = at;
			kept = digits->len;
		}
	}
	digits->len = kept;
	return length;
}
