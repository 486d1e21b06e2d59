/*
 * URLs to sources, as `fetch_options` says: from --sources, the cache or the
 * network, and each distinct URL once, in memory that does not grow with them.
 */
#ifndef CITE_FETCH_FETCH_H
#define CITE_FETCH_FETCH_H

#include "fetch/options.h"
#include "fetch/source.h"

/*
 * Runs on a worker thread, and may do real work, such as excerpt_choose().
 * `source` is shared, and borrowed for the call.
 */
typedef void fetch_done(void *context, struct source *source);

/* A process has one open at a time. */
void fetcher_open(void);

/* Waits for every request to end, those that callbacks make included. */
void fetcher_close(void);

/* Any thread may ask. It never blocks, so the caller bounds the queue. */
void fetcher_get(struct str url, fetch_done *done, void *context);

/* Names the URLs that have been waited for longest, on standard error. */
void fetcher_name_pending(void);

#endif
