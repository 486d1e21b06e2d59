/* Running libxml2's parsers over UTF-8, in silence and with no tree. */
#ifndef CITE_PAGE_SAX_H
#define CITE_PAGE_SAX_H

#include <libxml/parser.h>

#include "core/str.h"

/* Ends soon after a handler sets `*stop`. */
void sax_parse_html(xmlSAXHandler *handler, void *context, struct str html,
		    const bool *stop);

/* Whether it was well formed, as far as it went, and within our limits. */
bool sax_parse_xml(xmlSAXHandler *handler, void *context, struct str xml);

#endif
