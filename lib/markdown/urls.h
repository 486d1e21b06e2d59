/* Telling when two URLs mean one page. */
#ifndef CITE_MARKDOWN_URLS_H
#define CITE_MARKDOWN_URLS_H

#include "core/buf.h"

/*
 * Replaces `key` with what the URLs of one page share, and borrows it. Left out
 * are the scheme, "www.", the host's case, a final slash, percent-escapes,
 * "utm_" parameters and the fragment. Empty only for no URL.
 */
struct str url_page_key(struct str url, struct buf *key);

#endif
