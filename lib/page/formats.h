/* The readers of each format. Text is given as valid UTF-8. */
#ifndef CITE_PAGE_FORMATS_H
#define CITE_PAGE_FORMATS_H

#include "page/page.h"

/* These do the work of page_read(). A PDF goes to Poppler's pdftotext. */
void html_read(const struct page_response *response, struct str html,
	       struct page *page);
void pdf_read(const struct page_response *response, struct page *page);

/*
 * The rest append lines that end in a newline. This one drops blank lines and
 * control characters, and rejoins sentences that were wrapped. In `typeset`
 * text a line's end is no sign that the author meant one.
 */
void plain_read(struct str text, bool typeset, struct buf *out);

void markdown_read(struct str text, struct buf *out);
void csv_read(struct str text, struct buf *out);

/* What is not well formed keeps its words, without the names. */
void json_read(struct str text, struct buf *out);
void xml_read(struct str text, struct buf *out);

/* Whether a browser saved these bytes as MHTML. If so, appends the page's. */
bool mhtml_unpack(struct str body, struct buf *page);

#endif
