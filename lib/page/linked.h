/* What a page holds as JSON: its JSON-LD, and the data for its scripts. */
#ifndef CITE_PAGE_LINKED_H
#define CITE_PAGE_LINKED_H

#include "page/sift.h"

/*
 * The raw value of `key` in the first work that the JSON-LD describes and that
 * has one; read it with scan.h. Empty where missing.
 */
struct str linked_value(const struct sifted *sifted, const char *key);

/*
 * Appends the running text of the JSON-LD as lines and, if `out` then has under
 * `enough` bytes, that of the other data. Returns whether it is the work, and
 * not just a description.
 */
bool linked_text(const struct sifted *sifted, size_t enough, struct buf *out);

#endif
