/*
 * Inside the client: whose fault a failure is. With no network every name is
 * unknown and every host silent, so a public host's failure stands only if
 * another has just answered, or if the witness does when we ask.
 */
#ifndef CITE_NET_WITNESS_H
#define CITE_NET_WITNESS_H

#include "net/job.h"

struct witness {
	struct http *http;
	const char *host;
	double trusted_until; /* a public host answered shortly before */
	double heard_until;   /* and the witness, with this outcome: */
	enum link_state state;
	int status;
	bool asking;
	struct jobs held;
	struct jobs settled; /* for the scheduler to take back */
};

/* With a NULL `host`, every failure stands. */
void witness_init(struct witness *witness, struct http *http, const char *host);

/*
 * Sees the end of every attempt, and may change its state to STATE_NO_NETWORK.
 * True if it keeps the job until it knows, which then appears in `settled`.
 */
bool witness_hold(struct witness *witness, struct job *job);

#endif
