/* The tools of our own loop: SearXNG's search, and cite-fetch's retrieval. */
#ifndef CITE_RESEARCH_TOOLBOX_H
#define CITE_RESEARCH_TOOLBOX_H

#include <semaphore.h>

#include "core/json.h"

struct toolbox;

/* Holds no jv, so that any thread may fill it in. */
struct tool_call {
	struct str name, query, url, focus; /* borrowed from the model's turn */

	struct buf text;  /* for the model, in JSON */
	struct buf error; /* a clause, where the call failed */
	bool is_fault;	  /* through no fault of the model's */
	struct buf urls;  /* of the results or the page, one a line */
	struct buf prose; /* the rest of `text`, unquoted */

	struct toolbox *toolbox;
	sem_t *done;
};

/* Pages are retrieved as `fetch_options` says. A bad URL is wrong usage. */
struct toolbox *toolbox_open(const char *searxng, size_t page_chars);
void toolbox_close(struct toolbox *toolbox);

/* The `tools` of a chat, for the caller to free. */
jv toolbox_definitions(void);

/* Makes the calls side by side, and waits for all. */
void toolbox_run(struct toolbox *toolbox, struct tool_call *calls,
		 size_t count);

/*
 * NULL, or why searching cannot succeed, so that no more should be paid for.
 * That has been reported through diag_fail().
 */
const char *toolbox_broken(struct toolbox *toolbox);

void tool_call_release(struct tool_call *call);

#endif
