/* The Wayback Machine's copies of dead pages. */
#ifndef CITE_FETCH_ARCHIVE_H
#define CITE_FETCH_ARCHIVE_H

#include "fetch/visit.h"

/* Whether a link in this state is dead, and could once have been live. */
static inline bool archive_may_help(enum link_state state)
{
	return state_class(state) == LINK_DEAD && state != STATE_BAD_URL;
}

/* `client` is NULL when offline. */
void archive_open(struct http *client);
void archive_close(void);

/* Gives `done` a source as `struct source` describes `archived`. */
void archive_find(const char *url, visit_done *done, void *context);

#endif
