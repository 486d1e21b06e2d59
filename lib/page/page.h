/*
 * One response to its text and its state; see cite-pages(7). Nothing here
 * uses the network, and any number of threads may read pages at once.
 */
#ifndef CITE_PAGE_PAGE_H
#define CITE_PAGE_PAGE_H

#include "core/buf.h"
#include "core/terms.h"

/* Everything is borrowed, and any part may be empty. URLs are valid UTF-8. */
struct page_response {
	struct str url;	      /* that gave this response */
	struct str cited_url; /* where the chain of redirects began */
	int status;	      /* 0 for a supplied page that has none */
	struct str headers;   /* "Name: value" lines, ending in LF or CRLF */
	struct str body;      /* with any content encoding undone */
	bool cut;	      /* the body stops at our byte cap */
	bool rendered;	      /* the body is a browser's DOM, in UTF-8 */
	double seconds;	      /* allowed to pdftotext */
};

/* Owns all its parts. A string is terminated, or NULL where there is none. */
struct page {
	enum link_state state;
	char *detail; /* the cause in words: ours, never the page's */

	/*
	 * Valid UTF-8, a block to a line, with " | " between a row's cells.
	 * Empty unless the state is ok, or paywall with an opening.
	 */
	struct buf text;
	VEC(size_t) page_starts; /* where each page of a PDF begins in `text` */
	const char *partial;	 /* static: paywall, abstract or byte_cap */

	char *media_type;
	char *title;
	char *date;	    /* of publication: YYYY, YYYY-MM or YYYY-MM-DD */
	struct buf authors; /* each with a newline */

	/*
	 * Absolute addresses. `redirect` is where a stub moves on to, and the
	 * state holds only if that is not followed. `full_text_url` is the work
	 * of which this page is the abstract.
	 */
	char *redirect;
	char *full_text_url;

	/* We failed, as when pdftotext is missing: do not keep this result. */
	bool our_fault;
};

/*
 * Fills `page` from a response of any status. It may wait for a child process,
 * so SIGCHLD must not be ignored. A supplied page that is content reads as ok.
 */
void page_read(const struct page_response *response, struct page *page);

/* Replaces the state and its cause in words. `format` is NULL for none. */
void page_set_state(struct page *page, enum link_state state,
		    const char *format, ...) PRINTF(3);

void page_release(struct page *page);

/*
 * Whether a body that begins so is of no use to page_read(), as with a video,
 * so that its transfer may stop. `start` should be 1 kB or more.
 */
bool page_is_unreadable(struct str headers, struct str start);

/* The page, from 1, that holds this byte of the text; 0 outside a PDF. */
size_t page_number_at(const struct page *page, size_t offset);

#endif
