/* The forms of a marker that points into a source list. */
#include "markdown/scanner.h"

#include "text/phrase.h"
#include "text/wordlist.h"

/* A longer range is a span of values, not of sources. */
#define MAX_RANGE 50
#define MAX_FOOTNOTE_NAME 64

/* What may stand before a number. */
static const char prefixes[] =
	"|citation|cite|sources|source|references|reference|refs|ref|web|post"
	"|doc|来源|参考文献|参考资料|文献|资料|^|#|";

static const char separators[] = "|,|;|，|；|、|˒|and |][|\\]\\[|";
static const char dashes[] = "|--|-|–|—|‑|−|~|";

/* After one of these, the rest says where in the source to look. */
static const char locators[] =
	"|†|, p.|, pp.|, page |, sec|, ch|, fig|, table|";

static bool take(struct str *text, const char *choices)
{
	size_t length = wordlist_prefix(choices, *text);

	*text = str_from(*text, phrase_skip(*text, length, " "));
	return length;
}

/* 0 where there is none, and for what reads as a year or a quantity. */
static size_t take_number(struct str *text)
{
	size_t digits = 0, number = phrase_number(*text, &digits);

	*text = str_from(*text, phrase_skip(*text, digits, " "));
	return number < 1500 ? number : 0;
}

static bool add_numbers(struct str text, struct buf *labels)
{
	for (;;) {
		if (!ascii_is_digit(str_at(text, 0)) && take(&text, prefixes))
			text = str_from(text, phrase_skip(text, 0, ":：.\\_ "));

		size_t first = take_number(&text);
		size_t last = text.len && take(&text, dashes)
				      ? take_number(&text)
				      : first;

		if (!first || last < first || last - first >= MAX_RANGE)
			return false;
		for (; first <= last; first++) {
			buf_add_number(labels, first);
			buf_putc(labels, '\n');
		}
		if (!text.len || take(&text, locators))
			return true;
		if (!take(&text, separators))
			return false;
	}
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

struct span markers_keep(struct scanner *scanner, struct str inside)
{
	struct buf *labels = &scanner->document->strings;
	size_t start = labels->len;

	/* Exports wrap and escape a number in every way. */
	inside = phrase_trim(inside, "[(\\*_ ", "])\\*_^ ");
	if (!add_numbers(inside, labels)) {
		labels->len = start;
		if (!str_starts(inside, "^") ||
		    !add_footnote(str_from(inside, 1), labels))
			labels->len = start;
	}
	return document_since(scanner->document, start);
}
