/* The text of a PDF, from Poppler's pdftotext. */
#ifndef CITE_PAGE_PDF_H
#define CITE_PAGE_PDF_H

#include "page/page.h"

/* Sets the text, its pages, the title and authors; or a state and its cause. */
void pdf_read(const struct page_response *response, struct page *page);

#endif
