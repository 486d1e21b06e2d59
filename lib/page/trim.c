/* Settling the edges of the main text, line by line. */
#include "page/content.h"
#include "page/signs.h"
#include "page/tally.h"

#define MAX_LINES_TO_HEADLINE 30
#define MAX_LINES_TO_SEQUEL 2
#define MIN_LINKS_IN_MENU 3

/* In bytes. */
#define SHORT_TEXT 600
#define MIN_PARAGRAPH 80
#define MIN_SEQUEL 150
#define MAX_CREDIT 150
#define MAX_LABEL 40
#define MAX_SCRAP 30

static void measure(const struct layout *layout, struct content *content)
{
	*content = (struct content){content->uses, layout->lines.len,
				    .has_gate = content->has_gate};
	for (size_t i = 0; i < layout->lines.len; i++) {
		if (content->uses[i] != LINE_MAIN)
			continue;
		content->first = MIN(content->first, i);
		content->end = i + 1;
		content->bytes += layout->lines.at[i].length;
		content->prose += (size_t)tally_prose(layout, i);
	}
	content->first = MIN(content->first, content->end);
}

static void drop(struct content *content, size_t index)
{
	content->uses[index] = MIN(content->uses[index], LINE_EXTRA);
}

/* The summary between a headline and its article is seldom in the same box. */
static void add_lead(const struct layout *layout, struct content *content)
{
	size_t headline = content->first, passed = 0;

	while (layout->lines.at[headline].role != ROLE_HEADLINE ||
	       content->uses[headline] < LINE_EXTRA) {
		passed += content->uses[headline] > LINE_FRAME;
		if (headline-- == 0 || passed > MAX_LINES_TO_HEADLINE)
			return;
	}
	for (size_t i = headline; i < content->first; i++)
		if (content->uses[i] == LINE_OTHER &&
		    (content->prose < SHORT_TEXT ||
		     (i > headline && tally_prose(layout, i) >= MIN_PARAGRAPH)))
			content->uses[i] = LINE_MAIN;
}

/* An article may go on after an advert, or in a table, in a box of its own. */
static void add_sequel(const struct layout *layout, struct content *content)
{
	size_t passed = 0;

	for (size_t i = content->end; i < layout->lines.len; i++) {
		enum role role = layout->lines.at[i].role;

		if (content->uses[i] == LINE_OTHER &&
		    (role == ROLE_ROW ||
		     (role == ROLE_PARAGRAPH &&
		      tally_prose(layout, i) >= MIN_SEQUEL)))
			content->uses[i] = LINE_MAIN;
		else if (content->uses[i] != LINE_UNSEEN &&
			 ++passed > MAX_LINES_TO_SEQUEL)
			break;
	}
}

/* A link that shows its address is a reference, and one in a row is data. */
static bool is_link(const struct layout *layout, size_t index)
{
	const struct line *line = &layout->lines.at[index];

	return line->role != ROLE_ROW && line_is_link(line, 0.75F) &&
	       str_find(layout_line(layout, index), STR("://")) == NOT_FOUND;
}

/* A run of links is a menu, unless a sentence introduces it. */
static void drop_menus(const struct layout *layout, struct content *content)
{
	for (size_t start = content->first, end; start < content->end;
	     start = end + 1) {
		bool introduced = start > content->first &&
				  str_ends(layout_line(layout, start - 1), ":");

		for (end = start; end < content->end && is_link(layout, end);)
			end++;
		for (size_t i = start; i < end; i++)
			if (role_is_heading(layout->lines.at[i].role)
				    ? end - start > 1
				    : end - start >= MIN_LINKS_IN_MENU &&
					      !introduced)
				drop(content, i);
	}
}

/* A picture's credit, or a line such as "Read more: ..." or "Share this". */
static bool is_furniture(const struct layout *layout, size_t index)
{
	const struct line *line = &layout->lines.at[index];
	struct str text = layout_line(layout, index);

	if (line->role == ROLE_ROW || line->role == ROLE_PREFORMATTED ||
	    (line->role == ROLE_ITEM && !line->linked))
		return false;
	if (line->length < MAX_CREDIT && str_find(text, STR("©")) != NOT_FOUND)
		return true;
	return (line->length < MAX_LABEL || line_is_link(line, 0.5F)) &&
	       signs_begin("pointer", text) && !signs_occur("gate", text);
}

static bool is_scrap(const struct layout *layout, size_t index)
{
	const struct line *line = &layout->lines.at[index];

	return is_link(layout, index) ||
	       (line->role == ROLE_BLOCK && line->length <= MAX_SCRAP);
}

/* What it introduced has been dropped. */
static bool dangles(const struct layout *layout, size_t index)
{
	const struct line *line = &layout->lines.at[index];

	return line->length < MIN_PARAGRAPH &&
	       (role_is_heading(line->role) ||
		str_ends(layout_line(layout, index), ":"));
}

static void trim_ends(const struct layout *layout, struct content *content)
{
	size_t first = content->first, end = content->end;

	while (first < end &&
	       (content->uses[first] != LINE_MAIN || is_scrap(layout, first)))
		first++;
	while (first < end &&
	       (content->uses[end - 1] != LINE_MAIN ||
		is_scrap(layout, end - 1) || dangles(layout, end - 1)))
		end--;
	/* A page of short lines alone, such as a poem, has no ends to trim. */
	if ((end - first) * 3 < content->end - content->first)
		return;
	for (size_t i = content->first; i < content->end; i++)
		if (i < first || i >= end)
			drop(content, i);
}

void content_trim(const struct layout *layout, struct content *content)
{
	measure(layout, content);
	if (!content->bytes)
		return;
	add_lead(layout, content);
	add_sequel(layout, content);
	measure(layout, content);
	/* A notice is all edge. */
	if (content->prose < SHORT_TEXT / 2)
		return;
	for (size_t i = content->first; i < content->end; i++)
		if (content->uses[i] == LINE_MAIN && is_furniture(layout, i))
			drop(content, i);
	/* A list of links is nothing without them. */
	if (content->prose * 3 > content->bytes * 2) {
		drop_menus(layout, content);
		trim_ends(layout, content);
	}
	measure(layout, content);
}
