/* What cite-fetch and cite-linkcheck share: pairs in, retrieval, pairs out. */
#ifndef CITE_FETCH_FILTER_H
#define CITE_FETCH_FILTER_H

#include "core/record.h"
#include "fetch/fetch.h"

struct fetch_filter {
	/* Sees every pair first. True if its URL is to be retrieved. */
	bool (*wants_source)(struct record *pair,
			     const struct fetcher *fetcher);
	/* Runs on any thread. False if it had no use for the source. */
	bool (*take_source)(struct record *pair, struct source *source);
};

/* Returns the status for main() to return. */
int fetch_filter_run(const struct fetch_filter *filter, char *const *files);

/* Counts a record towards the closing message, if a rerun could finish it. */
void fetch_filter_count(enum link_state state, struct str detail);

/* For --version. */
void fetch_filter_libraries(struct buf *out);

#endif
