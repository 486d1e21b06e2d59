/*
 * One headless Chromium, started on first use and spoken to in its DevTools
 * protocol. It can reach no network: what it loads, we hand to it.
 */
#ifndef CITE_FETCH_BROWSER_H
#define CITE_FETCH_BROWSER_H

#include <jv.h>
#include <stdatomic.h>
#include <sys/queue.h>

#include "core/buf.h"

/* A message for a tab, or a parcel, which is the sender's to define. */
struct letter {
	jv message; /* invalid with a parcel */
	struct parcel *parcel;
	STAILQ_ENTRY(letter) link;
};

/* One thread's line to the browser. */
struct tab {
	atomic_long awaited; /* the command whose result is wanted */
	char *session; /* NULL at first, when commands go to the browser */
	STAILQ_HEAD(, letter) letters;
	LIST_ENTRY(tab) link;
};

/* False if Chromium is missing or will not start, which is said once. */
bool browser_is_usable(void);

/* Ends the process, if there is one, and waits for it. */
void browser_stop(void);

/* Starts the process, or a new one if it has died. False if that fails. */
bool tab_open(struct tab *tab);
void tab_close(struct tab *tab);

/* From now on commands go to this session, and its events come here. */
void tab_attach(struct tab *tab, struct str session);

/* Sends a command and consumes `params`. Target.* goes to the browser. */
void tab_send(struct tab *tab, const char *method, jv params);

/*
 * The same, and gives the result; invalid on failure or at `deadline`. Letters
 * that come before it are dropped.
 */
jv tab_call(struct tab *tab, const char *method, jv params, double deadline);

/* Lets any thread put a parcel among the tab's letters. */
void tab_post(struct tab *tab, struct parcel *parcel);

/*
 * The next letter, for the caller to free. NULL at `deadline`, or once
 * the process has died, unless the deadline is infinite.
 */
struct letter *tab_receive(struct tab *tab, double deadline);

void letter_free(struct letter *letter);

#endif
