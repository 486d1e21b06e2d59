/* Undoing the line breaks of a formatter. */
#include "markdown/stages.h"

#include "markdown/links.h"
#include "text/pattern.h"
#include "text/phrase.h"
#include "text/wordlist.h"

#define MIN_WIDTH 50
#define MAX_WIDTH 125
#define MIN_BREAKS 3
/* Lines set in a proportional font differ by about this many characters. */
#define SLACK 8

/* A line without its indent and quotation signs. */
static struct str words_of(struct str row)
{
	return phrase_trim(row, " >", "");
}

/* Whether it is blank, or of a kind that is never wrapped. */
static bool stands_alone(struct str row)
{
	struct str words = words_of(row);

	return wordlist_prefix("|#|```|~~~|", words) ||
	       (str_starts(words, "|") && str_ends(str_trim(words), "|")) ||
	       phrase_skip(words, 0, "-=*_ ") == words.len;
}

static bool opens_with_bracket(struct str row)
{
	return str_starts(phrase_trim(row, " >\\", ""), "[");
}

static bool has_scheme(struct str row)
{
	while (str_cut(&row, ':'), row.len)
		if (str_starts(row, "//"))
			return true;
	return false;
}

/* The width that breaks in mid-sentence suggest, or 0 if long lines deny it. */
static size_t width_of(struct str rest)
{
	size_t breaks = 0, long_rows = 0, width = MIN_WIDTH;

	while (rest.len) {
		struct str row = str_cut(&rest, '\n');

		if (row.len < MIN_WIDTH || stands_alone(row))
			continue;

		size_t length = row.len > 3 * (size_t)MAX_WIDTH
					? row.len
					: utf8_count(row);
		/* A URL cannot be broken, so it may overhang. */
		bool has_url = has_scheme(row);

		if (length > MAX_WIDTH) {
			long_rows += !has_url;
		} else if (length >= MIN_WIDTH &&
			   ascii_is_alpha(row.ptr[row.len - 1]) &&
			   ascii_is_lower(str_at(words_of(rest), 0)) &&
			   !link_is_address(words_of(rest))) {
			breaks++;
			width = has_url ? width : MAX(width, length);
		}
	}
	return breaks >= MIN_BREAKS && breaks > 4 * long_rows ? width : 0;
}

static bool was_forced(struct str row, struct str next, size_t width)
{
	static struct pattern item = {
		"^[ >]*(?:•|(?:\\d{1,3}[.)]|[-*+])(?:[ \\t]|$))"};
	struct str words = words_of(next);

	return !stands_alone(row) && !stands_alone(next) &&
	       !pattern_find(&item, next, 0, NULL) && !str_ends(row, "  ") &&
	       !str_ends(row, "\\") &&
	       utf8_count(row) + utf8_count(str_cut(&words, ' ')) + SLACK >
		       width;
}

void unwrap_text(struct traced *text)
{
	struct str rest = traced_str(text);
	size_t width = width_of(rest);
	bool joined = false, in_entry = false;

	for (struct str row = str_cut(&rest, '\n'), next; width && rest.len;
	     row = next) {
		next = str_cut(&rest, '\n');
		in_entry = joined ? in_entry : opens_with_bracket(row);
		joined = was_forced(row, next, width) &&
			 !(in_entry && opens_with_bracket(next));
		if (joined)
			memset(text->ptr + (next.ptr - text->ptr) - 1, ' ',
			       next.len - words_of(next).len + 1);
	}
}
