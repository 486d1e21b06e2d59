/* What retrieving a URL gave. */
#ifndef CITE_FETCH_SOURCE_H
#define CITE_FETCH_SOURCE_H

#include <pthread.h>

#include "fetch/outline.h"
#include "net/http.h"
#include "page/page.h"

enum via {
	VIA_NOTHING, /* no request was made */
	VIA_HTTP,
	VIA_CHROMIUM,
	VIA_SOURCES,
	VIA_ARCHIVE,
	VIA_COUNT,
};

extern const char *const via_names[VIA_COUNT]; /* NULL for VIA_NOTHING */

/* Owns all its parts. A string is terminated, or NULL where there is none. */
struct source {
	struct page page;
	enum via via;
	int status; /* 0 where no server gave one */
	char *final_url;
	struct buf redirects; /* the URLs that led to it, each with a newline */
	double fetched_at;    /* by source_clock(); 0 where it was not */
	bool is_private;      /* the address policy might have refused it */
	bool has_full_text;   /* that of page.full_text_url ends the text */

	/*
	 * With --archive, a dead link's copy: live if there is one, not_found
	 * if there never was, and in any other state if we could not find out.
	 * Its `fetched_at` is that of the look-up.
	 */
	struct source *archived;
	char *captured; /* in that copy: the day that it was made */

	/* One of these is made when the first claim needs it. */
	pthread_mutex_t indexing;
	struct passage_index *index;
	struct outline outline;
};

/* `cause` is in words, and may be NULL. */
struct source *source_new(enum link_state state, const char *cause);

/*
 * Reads a page, with the source's status and the time that --timeout allows.
 * A failure of our own is named, once for each cause.
 */
void source_read(struct source *source, struct page_response response);

/* Reads a reply, failed or not. A `rendered` one holds a browser's DOM. */
struct source *source_of_reply(const struct http_reply *reply,
			       const char *cited_url, bool rendered);

/* `source` may be NULL. */
void source_free(struct source *source);

/* About how much memory it takes, with its index so far. */
size_t source_weight(const struct source *source);

/* Whether trying again soon would give the same, so that it may be kept. */
bool source_is_lasting(const struct source *source);

/* Appends the text of the work whose abstract `source` is, if it has one. */
void source_add_full_text(struct source *source, const struct source *work);

/* Seconds since 1970. */
double source_clock(void);

#endif
