/*
 * Sources in the cache. An entry is a line of JSON, then the page's text.
 * cite-fetch(1) documents it: add members, and never change one's meaning.
 */
#ifndef CITE_FETCH_SHELF_H
#define CITE_FETCH_SHELF_H

#include "core/cache.h"
#include "fetch/source.h"

struct shelf {
	struct cache *cache;
	double opened; /* what came later is fresh, whatever --max-age says */
};

void shelf_init(struct shelf *shelf, const char *section);
void shelf_release(struct shelf *shelf);

/* The entry for `url`, if there is one that is fresh or we are offline. */
struct source *shelf_get(const struct shelf *shelf, const char *url);

/* Keeps `source`, unless it is a passing failure. */
void shelf_put(const struct shelf *shelf, const char *url,
	       const struct source *source);

/* As cache_claim() and cache_unclaim(). */
bool shelf_claim(const struct shelf *shelf, const char *url);
void shelf_unclaim(const struct shelf *shelf, const char *url);

#endif
