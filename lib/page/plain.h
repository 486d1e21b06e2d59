/*
 * Text from the formats other than HTML and PDF. Each takes valid UTF-8, and
 * appends lines that end in a newline.
 */
#ifndef CITE_PAGE_PLAIN_H
#define CITE_PAGE_PLAIN_H

#include "core/buf.h"

/*
 * Drops blank lines and control characters, and rejoins sentences that were
 * wrapped. In `typeset` text a line's end is no sign that the author meant one.
 */
void plain_read(struct str text, bool typeset, struct buf *out);

void markdown_read(struct str text, struct buf *out);
void csv_read(struct str text, struct buf *out);

/* What is not well formed keeps its words, without the names. */
void json_read(struct str text, struct buf *out);
void xml_read(struct str text, struct buf *out);

#endif
