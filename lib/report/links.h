/* URLs that we hand to a reader's browser. */
#ifndef CITE_REPORT_LINKS_H
#define CITE_REPORT_LINKS_H

#include "core/buf.h"

/* Whether following it can only open a web page. */
bool link_is_web(struct str url);

/* Appends `text` with all but letters, digits and `kept` percent-encoded. */
void link_encode(struct buf *out, struct str text, const char *kept);

/*
 * Appends a URL that opens a web page at `quote`, or a PDF at `page` where
 * that is not 0. Appends nothing unless link_is_web().
 */
void link_to_passage(struct buf *out, struct str url, struct str quote,
		     unsigned page);

#endif
