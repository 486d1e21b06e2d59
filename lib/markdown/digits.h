/*
 * Gemini's markers after a trip through Google Docs, which leaves them as bare
 * digits: "Ice floats.3 It is light 4, and cold."
 */
#ifndef CITE_MARKDOWN_DIGITS_H
#define CITE_MARKDOWN_DIGITS_H

#include "markdown/sources.h"

/* Makes tokens of them, where a numbered list has no other markers. */
void digits_mark(struct document *document, struct sources *sources);

#endif
