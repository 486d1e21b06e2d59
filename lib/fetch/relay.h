/* Answering a tab's requests through our own client, under its policy. */
#ifndef CITE_FETCH_RELAY_H
#define CITE_FETCH_RELAY_H

#include "fetch/browser.h"
#include "net/http.h"

struct relay {
	struct tab *tab;
	struct http *http;
	struct http_reply *document; /* is given for the first request */
	const char *frame;	     /* the main one */
	double deadline;

	bool shown;
	atomic_bool has_stopped;
	size_t requests, pending, bytes;
	char *redirect;	      /* where the main frame tried to go */
	const char *unloaded; /* why something that it needs is missing */
};

/* Takes the parameters of a Fetch.requestPaused event, borrowed. */
void relay_request(struct relay *relay, jv paused);

/* Takes a parcel from the tab's letters. */
void relay_deliver(struct relay *relay, struct parcel *parcel);

/* Ends the requests that are still pending. */
void relay_stop(struct relay *relay);

#endif
