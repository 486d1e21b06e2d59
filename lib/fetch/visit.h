/* One URL's page: from the cache, or else from the network and into it. */
#ifndef CITE_FETCH_VISIT_H
#define CITE_FETCH_VISIT_H

#include "core/pool.h"
#include "fetch/shelf.h"

struct visitor {
	struct pool *workers; /* the caller's */
	struct http *http;    /* the caller's; NULL when offline */
	struct cache *shelf;
	struct pool *tabs, *waiting;
};

/* Runs on one of the visitor's threads, and owns `source`. */
typedef void visit_done(void *context, struct source *source);

void visitor_init(struct visitor *visitor, struct pool *workers,
		  struct http *http);

/* Every visit must have ended. */
void visitor_release(struct visitor *visitor);

/* `url` is a url_key(), and is copied. `done` may be called at once. */
void visit_start(struct visitor *visitor, const char *url, visit_done *done,
		 void *context);

#endif
