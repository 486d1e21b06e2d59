/*
 * Sources in the cache. An entry is a line of JSON, then the page's text.
 * cite-fetch(1) documents it: add members, and never change one's meaning.
 */
#ifndef CITE_FETCH_STORE_H
#define CITE_FETCH_STORE_H

#include "core/cache.h"
#include "fetch/source.h"

struct store {
	struct cache *cache;
	double opened; /* what came later is fresh, whatever --max-age says */
};

void store_init(struct store *store, const char *section);
void store_release(struct store *store);

/* The entry for `url`, if there is one that is fresh or we are offline. */
struct source *store_get(const struct store *store, const char *url);

/* Keeps `source`, unless it is a passing failure. */
void store_put(const struct store *store, const char *url,
	       const struct source *source);

/* As cache_claim() and cache_unclaim(). */
bool store_claim(const struct store *store, const char *url);
void store_unclaim(const struct store *store, const char *url);

#endif
