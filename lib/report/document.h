/*
 * A report as HTML, with its sentences marked. Every tag is ours: the report's
 * own HTML is shown as text, an image as its description, and only web links
 * are kept.
 */
#ifndef CITE_REPORT_DOCUMENT_H
#define CITE_REPORT_DOCUMENT_H

#include "report/audit.h"

/*
 * Appends `markdown`, with sentences[N] inside <span data-sentence="N">. One
 * that cannot be placed there is left for the page to list apart. Returns NULL,
 * or else the limit that the report is past, having appended nothing.
 */
const char *document_render(struct buf *out, struct str markdown,
			    const struct audit_sentence *sentences,
			    size_t count);

#endif
