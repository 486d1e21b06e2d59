/*
 * Sources in the cache. An entry is a line of JSON, then the page's text.
 * cite-fetch(1) documents it: add members, and never change one's meaning.
 */
#ifndef CITE_FETCH_SHELF_H
#define CITE_FETCH_SHELF_H

#include "core/cache.h"
#include "fetch/source.h"

/* For cache_close(). What is fetched from now on stays fresh. */
struct cache *shelf_open(const char *section);

/* The entry for `url`, if there is one that is fresh or we are offline. */
struct source *shelf_get(struct cache *shelf, const char *url);

/* Keeps `source`, unless it is a passing failure. */
void shelf_put(struct cache *shelf, const char *url,
	       const struct source *source);

#endif
