/* Where sentences end, in English, other European languages and CJK. */
#ifndef CITE_TEXT_SENTENCES_H
#define CITE_TEXT_SENTENCES_H

#include "text/script.h"

/*
 * The length of the first sentence of `text`, with its closing punctuation and
 * the space after that. A newline always ends one. It is 0 only for no text.
 * A short quotation or parenthesis is never split.
 */
size_t sentence_length(struct str text);

/* Whether `text` ends in a full stop or the like, perhaps inside quotes. */
bool sentence_is_closed(struct str text);

/* Whether `text` starts with a word that mostly starts sentences: "The". */
bool sentence_opens(struct str text);

#endif
