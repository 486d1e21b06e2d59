/* What a page holds as JSON: its JSON-LD, and the data for its scripts. */
#ifndef CITE_PAGE_LINKED_H
#define CITE_PAGE_LINKED_H

#include "page/sift.h"

/*
 * The raw value of `key` in the first work that the JSON-LD describes and that
 * has one; read it with scan.h. Empty where missing.
 */
struct str linked_value(const struct sifted *sifted, const char *key);

/* These append the running text that they find, as lines. */
void linked_text(const struct sifted *sifted, struct buf *out);
void payload_text(const struct sifted *sifted, struct buf *out);

#endif
