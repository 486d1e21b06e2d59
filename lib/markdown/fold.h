/* Undoing what Windows, word processors and input methods do to text. */
#ifndef CITE_MARKDOWN_FOLD_H
#define CITE_MARKDOWN_FOLD_H

#include "markdown/traced.h"

/*
 * Appends `source` with plain spaces, quotes, brackets and line ends, and with
 * no invisible character and no control but tab and newline.
 */
void fold_text(struct str source, struct traced *out);

#endif
