#ifndef CITE_PAGE_HTML_H
#define CITE_PAGE_HTML_H

#include "page/page.h"

/* page_read() for a body that is HTML, given here as valid UTF-8. */
void html_read(const struct page_response *response, struct str html,
	       struct page *page);

#endif
