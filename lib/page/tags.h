/* What each HTML element means for the text. */
#ifndef CITE_PAGE_TAGS_H
#define CITE_PAGE_TAGS_H

#include "core/str.h"

enum role {
	/* Within a line. */
	ROLE_INLINE,
	ROLE_LINK,
	ROLE_ANCHOR, /* a link within the page */
	ROLE_SUPERSCRIPT,
	ROLE_SUBSCRIPT,
	ROLE_MATH,
	ROLE_POWER, /* MathML, where the second child is marked */
	ROLE_INDEX,
	ROLE_FRACTION,

	/* On lines of their own. */
	ROLE_BLOCK,
	ROLE_PARAGRAPH,
	ROLE_HEADLINE,
	ROLE_HEADING,
	ROLE_PREFORMATTED,
	ROLE_GROUP,
	ROLE_NUMBERED_LIST,
	ROLE_ITEM,
	ROLE_TABLE,
	ROLE_ROW,
	ROLE_CELL,
	ROLE_HEADER_CELL,
	ROLE_BREAK,

	/* These never reach libxml2. */
	ROLE_IGNORED, /* the tags, but not what lies between them */
	ROLE_SKIPPED, /* with all that it holds */
	ROLE_SCRIPT,
	ROLE_TITLE,
	ROLE_META,
	ROLE_BASE,
	ROLE_INPUT,
	ROLE_FRAME,
};

struct tag {
	char name[16];
	enum role role;
	unsigned hints;
	/* What to call it before libxml2, which knows only HTML 4. */
	const char *alias;
};

#define TAG_LIMIT 128

/* Any name has a tag. Letter case makes no difference. */
const struct tag *tag_find(struct str name);

/* Distinct for each tag, and below TAG_LIMIT. */
size_t tag_number(const struct tag *tag);

static inline bool role_is_block(enum role role)
{
	return role >= ROLE_BLOCK && role <= ROLE_BREAK;
}

static inline bool role_is_link(enum role role)
{
	return role == ROLE_LINK || role == ROLE_ANCHOR;
}

static inline bool role_is_heading(enum role role)
{
	return role == ROLE_HEADLINE || role == ROLE_HEADING;
}

#endif
