/* From the bytes of a text to UTF-8. */
#ifndef CITE_PAGE_CHARSET_H
#define CITE_PAGE_CHARSET_H

#include "core/buf.h"

/*
 * Returns valid UTF-8, borrowed from `bytes` or from `scratch`. A byte-order
 * mark decides; then the bytes themselves where they are UTF-8; then the
 * `content_type` header; then a declaration in the text; then Windows-1252.
 */
struct str charset_decode(struct str bytes, struct str content_type,
			  struct buf *scratch);

/* Appends `bytes` as UTF-8. False, adding nothing, for an unknown charset. */
bool charset_convert(struct str bytes, const char *charset, struct buf *out);

bool charset_has_utf16_mark(struct str bytes);

#endif
