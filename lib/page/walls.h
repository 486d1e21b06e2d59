/* Telling content from what stands in for it. */
#ifndef CITE_PAGE_WALLS_H
#define CITE_PAGE_WALLS_H

#include "page/page.h"

/* With less running text than this, a page may be a notice and nothing more. */
#define THIN_BYTES 600
#define OPENING_BYTES 2500

/* What a reader would meet. Everything is borrowed, and may be empty. */
struct view {
	struct str title, headline;
	struct str text;    /* the first lines of the main text */
	struct str opening; /* of all that is shown, the site's frame aside */
	size_t prose;	    /* bytes of running text in the main text */
	size_t bytes;	    /* of all the main text, if it is not the frame's */

	struct str markup;
	struct str aside; /* lines that are hidden or in a consent dialog */
	struct str script, canonical;
	bool has_script, has_password, has_consent_dialog, has_empty_mount;
};

/* Sets the state and its cause, and returns true, if this is not content. */
bool walls_find(const struct page_response *response, const struct view *view,
		struct page *page);

#endif
