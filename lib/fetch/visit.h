/* One URL's page: from the cache, or else from the network and into it. */
#ifndef CITE_FETCH_VISIT_H
#define CITE_FETCH_VISIT_H

#include "core/pool.h"
#include "fetch/shelf.h"

/* Runs on one of our threads, and owns `source`. */
typedef void visit_done(void *context, struct source *source);

/* Both are borrowed. `client` is NULL when offline. */
void visits_open(struct pool *pool, struct http *client);

/* Every visit must have ended. */
void visits_close(void);

/* `url` is a url_key(), and is copied. `done` may be called at once. */
void visit_start(const char *url, visit_done *done, void *context);

#endif
