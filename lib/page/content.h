/* Which lines of a page are its main text. */
#ifndef CITE_PAGE_CONTENT_H
#define CITE_PAGE_CONTENT_H

#include "page/layout.h"

enum line_use {
	LINE_UNSEEN, /* hidden from a reader, or in a consent dialog */
	LINE_FRAME,  /* the site's menus, footers and sidebars */
	LINE_EXTRA,  /* bylines, buttons, comments, other articles */
	LINE_OTHER,  /* with nothing against it but its place */
	LINE_MAIN,
};

struct content {
	uint8_t *uses;	   /* an enum line_use for each line */
	size_t first, end; /* the main lines lie within these */
	size_t bytes;	   /* of the main lines */
	size_t prose;	   /* of those that read as running text */
	bool has_gate;	   /* a reader is shown an offer in a paywall's box */
};

/* In a thread, replies are main text too. The caller frees `uses`. */
struct content content_choose(const struct layout *layout, bool is_thread);

/* Its last step, in trim.c: revises `uses`, and fills in the rest. */
void content_trim(const struct layout *layout, struct content *content);

#endif
