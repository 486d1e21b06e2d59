/* What cite-fetch and cite-linkcheck share: pairs in, retrieval, pairs out. */
#ifndef CITE_FETCH_FILTER_H
#define CITE_FETCH_FILTER_H

#include "core/record.h"
#include "fetch/fetch.h"

/* Sees every pair first. True if its URL is to be retrieved. */
typedef bool source_wanted(struct record *pair);

/* Runs on any thread. False if it had no use for the source. */
typedef bool source_taker(struct record *pair, struct source *source);

/* Returns the status for main() to return. */
int fetch_filter_run(source_wanted *wants, source_taker *takes,
		     char *const *files);

/* Counts a record towards the closing message, if a rerun could finish it. */
void fetch_filter_count(enum link_state state, struct str detail);

/* For --version. */
void fetch_filter_libraries(struct buf *out);

#endif
