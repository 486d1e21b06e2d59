/* A page as lines of text, and the tree of boxes that hold them. */
#ifndef CITE_PAGE_LAYOUT_H
#define CITE_PAGE_LAYOUT_H

#include "page/sift.h"

/* Boxes are in document order. The first is the page, and its own parent. */
struct box {
	uint32_t parent;
	uint32_t end; /* the first box after this one that is not inside it */
	enum role role;
	unsigned hints;
};

struct line {
	uint32_t start, length; /* in the layout's text */
	uint32_t linked;	/* how many of its bytes are a link's */
	uint32_t box;		/* the innermost that holds it all */
	enum role role;		/* of the innermost block */
};

struct layout {
	struct buf text; /* every line, each with its newline */
	VEC(struct box) boxes;
	VEC(struct line) lines;
	bool cut; /* at a limit of size or nesting */
};

void layout_build(const struct sifted *sifted, struct layout *layout);
void layout_release(struct layout *layout);

static inline struct str layout_line(const struct layout *layout, size_t index)
{
	const struct line *line = &layout->lines.at[index];

	return (struct str){layout->text.ptr + line->start, line->length};
}

/* Whether links make up more than this share of it. */
static inline bool line_is_link(const struct line *line, float share)
{
	return (float)line->linked > (float)line->length * share;
}

/* Appends all the lines of a piece of HTML, each with its newline. */
void layout_flatten(struct str html, struct buf *out);

/* The same on one line, for the caller to free; NULL where there is no text. */
char *layout_phrase(struct str html);

/*
 * In notation.c: marks what `text` has from `start` on as raised or lowered. A
 * raised link to a note becomes [2].
 */
void notation_mark(struct buf *text, size_t start, bool raised, bool is_note);

#endif
