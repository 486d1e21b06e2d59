/*
 * What the rules that find tokens share. A rule returns where scanning goes
 * on, or 0 where it does not apply. Offsets are into the folded text.
 */
#ifndef CITE_MARKDOWN_SCANNER_H
#define CITE_MARKDOWN_SCANNER_H

#include "markdown/document.h"
#include "markdown/links.h"

struct scanner {
	struct document *document;
	const struct traced *folded;
	struct str text; /* of `folded` */
	struct traced *out;
	size_t copied;	    /* how much of the text has been dealt with */
	struct map defined; /* the token_kind of each label that has an entry */
};

/* These replace [start, end) with something, and return `end`. */
size_t scanner_replace(struct scanner *scanner, size_t start, size_t end,
		       struct str with);
size_t scanner_leave(struct scanner *scanner, size_t start, struct span inside,
		     size_t end);

/* The same, or 0 for a token that is no link and has no label or URL. */
size_t scanner_add_token(struct scanner *scanner, size_t start, size_t end,
			 struct token token);

/* These add to the document's strings; nothing for what is no URL. */
struct span scanner_keep_words(struct scanner *scanner, size_t start,
			       size_t end);
struct span scanner_keep_url(struct scanner *scanner, struct span part);

/*
 * Keeps the labels, each with a newline, of what stands between a marker's
 * brackets: "1, 3-5", "^1_2", "cite: 3" or "12†L3-L9". Else nothing.
 */
struct span markers_keep(struct scanner *scanner, struct str inside);

/* To be called first: "[label]" is a link only where a line defines it. */
void brackets_find_definitions(struct scanner *scanner);

/* The rule for a "[" or "\[" at `at`. */
size_t brackets_read(struct scanner *scanner, size_t at);

/* The rule for a link that starts at `at`, if it cites anything. */
size_t brackets_add_link(struct scanner *scanner, size_t at,
			 const struct link *link);

#endif
