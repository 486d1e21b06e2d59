/* What an element's name, class, id and role suggest that it is for. */
#ifndef CITE_PAGE_HINTS_H
#define CITE_PAGE_HINTS_H

#include "core/str.h"

enum hint {
	HINT_HIDDEN = 1 << 0,
	HINT_FOLDED = 1 << 1, /* hidden only until a click, as a tab's panel */
	HINT_CHROME = 1 << 2, /* the site's frame: menus, footers, sidebars */
	HINT_EXTRA = 1 << 3,  /* sharing, advertising, other articles */
	HINT_CONSENT = 1 << 4,
	HINT_COMMENTS = 1 << 5,
	HINT_CREDIT = 1 << 6, /* bylines, dates, tags */
	HINT_CAPTION = 1 << 7,
	HINT_CONTROL = 1 << 8,
	HINT_GATE = 1 << 9, /* an offer to subscribe */
	HINT_MAIN = 1 << 10,
	HINT_ARTICLE = 1 << 11,
	HINT_BODY = 1 << 12, /* the text of an article or a post */
	HINT_THREAD = 1 << 13,
	HINT_ABSTRACT = 1 << 14,
	HINT_MOUNT = 1 << 15,	 /* where a script puts the page */
	HINT_STREAMED = 1 << 16, /* hidden only until a script places it */
	HINT_TABLE = 1 << 17,
	HINT_CODE = 1 << 18,
	HINT_ID_ALONE = 1 << 19, /* the other hints may be a heading's words */

	/* Told by the text, not by a name. */
	HINT_TEASER = 1 << 20,
	HINT_OFFER = 1 << 21,
	HINT_FIGURE = 1 << 22, /* an amount, not a date */
};

/* `names` is the value of a class, id, role or itemprop; see hints.txt. */
unsigned hints_of_names(struct str names);

#endif
