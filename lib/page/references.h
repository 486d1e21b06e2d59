/* Character references by name, of which libxml2 knows only HTML 4's. */
#ifndef CITE_PAGE_REFERENCES_H
#define CITE_PAGE_REFERENCES_H

#include "core/intern.h"

/* Those that one page has used, as each look-up is slow. Starts as zeroes. */
struct references {
	struct intern names;
	VEC(struct buf) meanings;
};

/*
 * `text` starts with "&". Appends what it stands for, as markup, and returns
 * how many bytes were taken.
 */
size_t references_rewrite(struct references *known, struct str text,
			  struct buf *out);
void references_release(struct references *known);

#endif
