/* What kind of file a user has handed over, and what belongs with it. */
#ifndef CITE_MARKDOWN_FORMATS_H
#define CITE_MARKDOWN_FORMATS_H

#include "markdown/document.h"

/*
 * Why a file of this name, which starts so, is no report of ours, with the
 * command that would make it one; NULL where it may be.
 */
const char *format_objection(const char *name, struct str start);

/* Whether such a file is JSON, and not Markdown. */
bool format_is_json(const char *name, struct str start);

/* Supplies the sources of the report at this path, if STORM left them there. */
void storm_supply(struct document *document, const char *report);

#endif
