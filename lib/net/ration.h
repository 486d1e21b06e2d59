/*
 * Inside the client: a bound on the memory that rationed bodies take. When they
 * have their share, one that grows large is dropped, and asked for again in a
 * narrow lane. Pausing it would hold its connection and burn its deadline.
 */
#ifndef CITE_NET_RATION_H
#define CITE_NET_RATION_H

#include "net/job.h"

/* Counts what the body has grown by. False if it must move to the lane. */
bool ration_grow(struct job *job);

/* The reply is going to the caller, and counts until it is freed. */
void ration_hand_over(struct http_reply *reply);

/* Stops counting a body. Any thread. */
void ration_return(struct http_reply *reply);

/* Whether callers are so far behind that no rationed request should start. */
bool ration_is_backed_up(void);

#endif
