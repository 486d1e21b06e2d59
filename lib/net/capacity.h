/*
 * Inside the client: how many attempts may be under way. Too many would run out
 * of descriptors, or share a slow line until all timed out, and either way the
 * links would get the blame.
 */
#ifndef CITE_NET_CAPACITY_H
#define CITE_NET_CAPACITY_H

#include "net/job.h"

struct capacity {
	size_t running, window, ceiling;
};

void capacity_init(struct capacity *capacity);
size_t capacity_room(const struct capacity *capacity);

/* Ends an attempt. A quick body widens the window; a slow one narrows it. */
void capacity_leave(struct capacity *capacity, const struct job *job);

#endif
