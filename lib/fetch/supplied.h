/* The pages that --sources supplies. */
#ifndef CITE_FETCH_SUPPLIED_H
#define CITE_FETCH_SUPPLIED_H

#include "fetch/source.h"

/*
 * Reads a file's rows, and names those that are wrong. Ends the program if it
 * will not open, since its URLs would otherwise go to the network.
 */
void supplied_add(const char *file);

bool supplied_has(struct str url);

/* Reads the page for a url_key(), or gives NULL. Any thread may call it. */
struct source *supplied_get(const char *key);

#endif
