/*
 * A host's addresses, found in the background. libcurl could find them, but it
 * does not tell a name that is unknown from a resolver that is silent, and to
 * give up on one look-up it stalls every transfer.
 */
#ifndef CITE_NET_LOOKUP_H
#define CITE_NET_LOOKUP_H

#include <curl/curl.h>
#include <stdatomic.h>

#include "net/address.h"

/* Read the results only once it is `done`. */
struct lookup {
	int error; /* as from getaddrinfo(3) */
	VEC(struct address) addresses;
	size_t public_count;

	double began;

	char *host;
	CURLM *to_wake;
	atomic_bool done;
	int holders;
};

/* One that is done and never ages, for a host that needs none; or else NULL. */
struct lookup *lookup_literal(const char *host);

/* Wakes `to_wake` when it is done, unless it has been released by then. */
struct lookup *lookup_start(const char *host, CURLM *to_wake);

/* Never waits. `lookup` may be NULL. */
void lookup_release(struct lookup *lookup);

#endif
