/*
 * Sources in the cache. An entry is a line of JSON, then the page's text.
 * cite-fetch(1) documents it: add members, and never change one's meaning.
 */
#ifndef CITE_FETCH_STORE_H
#define CITE_FETCH_STORE_H

#include "core/cache.h"
#include "fetch/source.h"

/* The entry for `url`, if there is one that the options let us use. */
struct source *store_get(struct cache *cache, const char *url);

/* Keeps `source`, unless it is a passing failure. */
void store_put(struct cache *cache, const char *url,
	       const struct source *source);

#endif
