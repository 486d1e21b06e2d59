/* What a page says of itself: its title, authors and date. */
#ifndef CITE_PAGE_METADATA_H
#define CITE_PAGE_METADATA_H

#include "page/page.h"
#include "page/sift.h"

/* `headline` serves where the page has no other title. */
void metadata_read(const struct sifted *sifted, struct str headline,
		   struct page *page);

/* From the head of the HTML that `pdftotext -htmlmeta` writes. */
void metadata_read_pdf(struct str head, struct page *page);

#endif
