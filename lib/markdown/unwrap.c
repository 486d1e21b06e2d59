#include "markdown/unwrap.h"

#include "markdown/links.h"
#include "markdown/phrase.h"

#define MIN_WIDTH 50
#define MAX_WIDTH 125
#define MIN_BREAKS 3
/* Lines set in a proportional font differ by about this many characters. */
#define SLACK 8

/* A line, and where its words start after any indent and quotation signs. */
struct row {
	struct str text;
	size_t indent;
};

static struct row next_row(struct str *rest)
{
	struct str text = str_cut(rest, '\n');

	return (struct row){text, phrase_skip(text, 0, " >")};
}

static struct str words_of(struct row row)
{
	return str_from(row.text, row.indent);
}

/* Whether it is blank, or of a kind that is never wrapped. */
static bool stands_alone(struct row row)
{
	struct str words = words_of(row);

	return !words.len || words.ptr[0] == '#' ||
	       (words.ptr[0] == '|' && str_ends(str_trim(words), "|")) ||
	       str_starts(words, "```") || str_starts(words, "~~~") ||
	       phrase_skip(words, 0, "-=*_ ") == words.len;
}

static bool opens_item(struct row row)
{
	struct str words = words_of(row);
	size_t digits = phrase_skip(words, 0, "0123456789");

	return str_starts(words, "•") ||
	       (digits < 4 &&
		strchr(digits ? ".)" : "-*+", str_at(words, digits)) &&
		strchr(" \t", str_at(words, digits + 1)));
}

static bool opens_with_bracket(struct row row)
{
	return str_starts(words_of(row), "[") ||
	       str_starts(words_of(row), "\\[");
}

/* The width that breaks in mid-sentence suggest, or 0 if long lines deny it. */
static size_t width_of(struct str rest)
{
	size_t breaks = 0, long_rows = 0, width = MIN_WIDTH;

	for (struct row row = next_row(&rest), next; rest.len; row = next) {
		next = next_row(&rest);
		if (row.text.len < MIN_WIDTH || stands_alone(row))
			continue;

		size_t length = utf8_count(utf8_head(row.text, MAX_WIDTH + 1));
		/* A URL cannot be broken, so it may overhang. */
		bool has_url = str_find(row.text, STR("://")) != NOT_FOUND;

		if (length > MAX_WIDTH) {
			long_rows += !has_url;
		} else if (length >= MIN_WIDTH &&
			   ascii_is_alpha(row.text.ptr[row.text.len - 1]) &&
			   ascii_is_lower(str_at(words_of(next), 0)) &&
			   !link_is_address(words_of(next))) {
			breaks++;
			width = has_url ? width : MAX(width, length);
		}
	}
	return breaks >= MIN_BREAKS && breaks > 4 * long_rows ? width : 0;
}

static bool was_forced(struct row row, struct row next, size_t width)
{
	struct str word = words_of(next);

	return !stands_alone(row) && !stands_alone(next) && !opens_item(next) &&
	       !str_ends(row.text, "  ") && !str_ends(row.text, "\\") &&
	       utf8_count(row.text) + utf8_count(str_cut(&word, ' ')) + SLACK >
		       width;
}

void unwrap_text(struct traced *text)
{
	struct str rest = traced_str(text);
	size_t width = width_of(rest);
	bool joined = false, in_entry = false;

	if (!width)
		return;
	for (struct row row = next_row(&rest), next; rest.len; row = next) {
		next = next_row(&rest);
		if (!joined)
			in_entry = opens_with_bracket(row);
		joined = was_forced(row, next, width) &&
			 !(in_entry && opens_with_bracket(next));
		if (joined)
			memset(text->ptr + (next.text.ptr - text->ptr) - 1, ' ',
			       next.indent + 1);
	}
}
