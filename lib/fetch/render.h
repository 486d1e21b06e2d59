/* Running a page's scripts in a tab, which loads only what we fetch for it. */
#ifndef CITE_FETCH_RENDER_H
#define CITE_FETCH_RENDER_H

#include "net/http.h"

struct rendering {
	/* Constant clauses, or NULL: why there is no DOM, or a gap in it. */
	const char *failure, *unloaded;
	char *redirect; /* where a script moved on to; the caller's to free */
	double seconds; /* how long it took, without starting the browser */
};

/*
 * Shows `document` in a fresh tab for at most `seconds`. Unless it fails or
 * moves on, the reply's body becomes the DOM, and its URL what the tab shows.
 */
struct rendering render_page(struct http *http, struct http_reply *document,
			     double seconds);

#endif
