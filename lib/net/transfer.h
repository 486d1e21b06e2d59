/* Inside the client: one attempt at one hop, on a libcurl handle. */
#ifndef CITE_NET_TRANSFER_H
#define CITE_NET_TRANSFER_H

#include "net/job.h"

/*
 * Applies the address policy and sets `job->easy`, or fails the job. `lookup`
 * is done, or NULL where a proxy is to find the host.
 */
bool transfer_begin(struct job *job, const struct lookup *lookup,
		    const char *user_agent);

/* Puts the outcome into the reply, and frees the handle. */
void transfer_end(struct job *job, CURLcode code);

/* In receive.c, for libcurl to call. `argument` is the job. */
size_t receive_header(void *bytes, size_t one, size_t size, void *argument);
size_t receive_body(void *bytes, size_t one, size_t size, void *argument);

#endif
