/*
 * Looking for the entries of signs.txt. A `list` is one of its headings. Lists
 * of markup and addresses are exact, and the rest are of words.
 */
#ifndef CITE_PAGE_SIGNS_H
#define CITE_PAGE_SIGNS_H

#include "core/buf.h"

/* A letter, mark or digit of any script. */
bool character_is_alphanumeric(int32_t c);

/*
 * Appends the form in which words are compared: lower case, with no
 * punctuation, and a space on both sides of each. Newlines are kept.
 */
void signs_fold(struct str text, struct buf *out);

/*
 * NULL where `text` has no entry of the list; otherwise the entry's vendor, or
 * "". For a list of words, `text` must be folded.
 */
const char *signs_find(const char *list, struct str text);

/* How many different entries folded text has. */
size_t signs_count(const char *list, struct str folded);

/* As signs_find(), for words that are not yet folded. */
bool signs_occur(const char *list, struct str text);

/* Whether words that are not yet folded begin with an entry. */
bool signs_begin(const char *list, struct str text);

/* Whether some line of folded text is an entry, and filler at the most. */
bool signs_fill_line(const char *list, struct str folded);

/* Whether the URL has an entry, with no part of a longer word at either end. */
bool signs_in_address(const char *list, struct str url);

#endif
