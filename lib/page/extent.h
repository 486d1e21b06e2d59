/* Pages that show only part of a work: an opening, or an abstract. */
#ifndef CITE_PAGE_EXTENT_H
#define CITE_PAGE_EXTENT_H

#include "page/page.h"

struct pay_signs {
	bool declared; /* the markup says that the work is not free */
	bool boxed;    /* it shows an offer in a box named for a paywall */
};

/*
 * Looks for an offer to subscribe at the end of the page's text, or in the
 * lines `after` it. The offer is cut off, and what precedes it marked partial.
 */
void extent_find_paywall(struct page *page, struct str after,
			 struct pay_signs signs);

/* Marks the text of a scholarly page as an abstract, unless it is the work. */
void extent_find_abstract(struct page *page);

/* The full text of an abstract on arXiv, for the caller to free; or NULL. */
char *extent_arxiv_pdf(struct str url);

#endif
