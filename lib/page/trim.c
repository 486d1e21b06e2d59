#include "page/trim.h"

#include "page/signs.h"
#include "page/tally.h"

#define MAX_LABEL_BYTES 60

static void measure(const struct layout *layout, struct content *content)
{
	*content = (struct content){content->uses, layout->lines.len};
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

/* The summary between a headline and its article is seldom in the same box. */
static void add_lead(const struct layout *layout, struct content *content)
{
	size_t headline = content->first, visible = 0;

	while (layout->lines.at[headline].role != ROLE_HEADLINE ||
	       content->uses[headline] < LINE_EXTRA) {
		visible += content->uses[headline] > LINE_FRAME;
		if (headline-- == 0 || visible > 20)
			return;
	}
	for (size_t i = headline; i < content->first; i++)
		if (content->uses[i] == LINE_OTHER &&
		    (tally_prose(layout, i) >= 80 || content->prose < 600 ||
		     (i == headline && 0)) &&
		    (i > headline || 0 || content->prose < 600))
			content->uses[i] = LINE_MAIN;
}

static bool is_link(const struct layout *layout, size_t index)
{
	const struct line *line = &layout->lines.at[index];

	return line->role != ROLE_ROW && line_is_link(line, 0.8F) &&
	       str_find(layout_line(layout, index), STR("://")) == NOT_FOUND;
}

/* A run of links is a menu, unless a sentence introduces it. */
static void drop_links(const struct layout *layout, struct content *content)
{
	for (size_t i = content->first; i < content->end; i++) {
		size_t end = i;

		while (end < content->end && is_link(layout, end))
			end++;
		if (end == i)
			continue;
		bool introduced = i && content->uses[i - 1] == LINE_MAIN &&
				  str_ends(layout_line(layout, i - 1), ":");
		enum role role = layout->lines.at[i].role;

		if (end - i >= 3 ? !introduced : role == ROLE_BLOCK && 1)
			for (; i < end; i++)
				content->uses[i] =
					MIN(content->uses[i], LINE_EXTRA);
		i = end;
	}
}

/* As in "Read more: ...", or a heading over comments or other articles. */
static void drop_pointers(const struct layout *layout, struct content *content)
{
	size_t before = 0;

	for (size_t i = content->first; i < content->end; i++) {
		const struct line *line = &layout->lines.at[i];
		struct str text = layout_line(layout, i);

		if (content->uses[i] != LINE_MAIN || line->role == ROLE_ROW ||
		    line->role == ROLE_PREFORMATTED)
			continue;
		before += line->length;
		if (line->length > MAX_LABEL_BYTES && !line_is_link(line, 0.5F))
			continue;
		if (signs_begin(SIGN_POINTER, text) &&
		    (line->linked || line->length < 40))
			content->uses[i] = LINE_EXTRA;
		else
			continue;
		if (!line->linked &&
		    (float)before > (float)content->bytes * 0.8F)
			for (; i < content->end; i++)
				content->uses[i] =
					MIN(content->uses[i], LINE_EXTRA);
	}
}

static void trim_ends(const struct layout *layout, struct content *content)
{
	for (size_t i = content->end; i-- > content->first;) {
		const struct line *line = &layout->lines.at[i];

		if (content->uses[i] != LINE_MAIN)
			continue;
		if (!is_link(layout, i) && !role_is_heading(line->role) &&
		    !str_ends(layout_line(layout, i), ":") &&
		    (line->role != ROLE_BLOCK || line->length > 20))
			break;
		content->uses[i] = LINE_EXTRA;
	}
	for (size_t i = content->first; i < content->end; i++) {
		const struct line *line = &layout->lines.at[i];

		if (content->uses[i] != LINE_MAIN)
			continue;
		if (line->role == ROLE_HEADLINE && 1)
			continue;
		if (line->role != ROLE_HEADLINE && !is_link(layout, i) &&
		    (line->role != ROLE_BLOCK || line->length > 20))
			break;
		content->uses[i] = LINE_EXTRA;
	}
}

#include "core/intern.h"
static void drop_repeats(const struct layout *layout, struct content *content)
{
	struct intern seen = {0};
	for (size_t i = content->first; i < content->end; i++) {
		size_t n = intern_count(&seen);
		if (content->uses[i] == LINE_MAIN &&
		    layout->lines.at[i].length > 60 &&
		    layout->lines.at[i].role != ROLE_PREFORMATTED &&
		    intern_add(&seen, layout_line(layout, i)) < n)
			content->uses[i] = LINE_EXTRA;
	}
	intern_release(&seen);
}

void content_trim(const struct layout *layout, struct content *content)
{
	measure(layout, content);
	if (!content->bytes)
		return;
	add_lead(layout, content);
	measure(layout, content);
	/* A notice is all edge, and a list of links is nothing without them. */
	if (content->prose < 400)
		return;
	drop_pointers(layout, content);
	drop_repeats(layout, content);
	if ((float)content->prose > (float)content->bytes * 0.6F) {
		drop_links(layout, content);
		trim_ends(layout, content);
	}
	measure(layout, content);
}
