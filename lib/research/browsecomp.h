/* BrowseComp's questions, which are encoded to keep them out of web crawls. */
#ifndef CITE_RESEARCH_BROWSECOMP_H
#define CITE_RESEARCH_BROWSECOMP_H

#include "core/buf.h"

/*
 * Fills an empty `text` from a cell of the CSV: Base64 of the text XOR the
 * SHA-256 of the row's canary, repeated. False where that gives no text.
 */
bool browsecomp_decode(struct buf *text, struct str cell, struct str canary);

#endif
