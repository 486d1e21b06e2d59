/* STORM keeps the URLs of its markers in a file beside the report. */
#ifndef CITE_MARKDOWN_STORM_H
#define CITE_MARKDOWN_STORM_H

#include "markdown/extraction.h"

/* Supplies the sources of the report at this path, if it has such a file. */
void storm_supply(struct extraction *extraction, const char *report);

#endif
