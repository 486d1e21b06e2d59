/* Short lists of words or phrases, written as one string: "|a|an|the|". */
#ifndef CITE_TEXT_WORDLIST_H
#define CITE_TEXT_WORDLIST_H

#include "core/str.h"

/* `list` is in lower case; `word` may be in either, as far as it is ASCII. */
bool wordlist_has(const char *list, struct str word);

/* The length of the first entry that `text` starts with, or ends with; or 0. */
size_t wordlist_prefix(const char *list, struct str text);
size_t wordlist_suffix(const char *list, struct str text);

#endif
