/* The pages that --sources supplies. */
#ifndef CITE_FETCH_SUPPLIED_H
#define CITE_FETCH_SUPPLIED_H

#include "fetch/source.h"

struct supplied;

/*
 * Reads the files' rows, and names those that are wrong. Ends the program if a
 * file will not open, since its URLs would otherwise go to the network.
 */
struct supplied *supplied_open(const char *const *files, size_t count);
void supplied_close(struct supplied *supplied);

bool supplied_has(const struct supplied *supplied, const char *key);

/* Reads the page for a url_key(), or gives NULL. Any thread may call it. */
struct source *supplied_get(const struct supplied *supplied, const char *key);

#endif
