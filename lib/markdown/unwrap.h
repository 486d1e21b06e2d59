/* Undoing the line breaks of a formatter, of pandoc or of pdftotext. */
#ifndef CITE_MARKDOWN_UNWRAP_H
#define CITE_MARKDOWN_UNWRAP_H

#include "markdown/traced.h"

/*
 * Where the text is wrapped at some width, overwrites with spaces each line
 * break that the width forced. Any other text is left alone.
 */
void unwrap_text(struct traced *text);

#endif
