/* Where sentences end, in English, other European languages and CJK. */
#ifndef CITE_TEXT_SENTENCES_H
#define CITE_TEXT_SENTENCES_H

#include "core/str.h"

/*
 * The length of the first sentence of `text`, with its closing punctuation and
 * the space after that. A newline always ends one. It is 0 only for no text.
 */
size_t sentence_length(struct str text);

#endif
