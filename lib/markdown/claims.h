/* Walking a report's lines to collect its sentences. */
#ifndef CITE_MARKDOWN_CLAIMS_H
#define CITE_MARKDOWN_CLAIMS_H

#include "markdown/extraction.h"

/* Fills `claims`, each with its context, its own citations and its block's. */
void claims_collect(struct extraction *extraction);

#endif
