/* The HTML that exports leave in their Markdown. */
#ifndef CITE_MARKDOWN_TAGS_H
#define CITE_MARKDOWN_TAGS_H

#include "markdown/traced.h"

enum tag_kind {
	TAG_NONE, /* not a tag that we know, so text, as in "List<T>" */
	TAG_INVISIBLE,
	TAG_BREAK,
	TAG_CELL, /* its end */
	TAG_ROW,
	TAG_SUPERSCRIPT,
	TAG_LINK,
};

/* A tag, or a whole element where it is hidden, a superscript or a link. */
struct tag {
	enum tag_kind kind;
	size_t end;
	struct span inside, address;
};

/*
 * Reads what the "<" at `at` opens. `*unclosed` starts at 0 for each text, and
 * remembers which closing tags the rest of it lacks.
 */
struct tag tag_read(struct str text, size_t at, uint32_t *unclosed);

#endif
