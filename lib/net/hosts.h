/* Inside the client: a queue for each host, and whose turn it is. */
#ifndef CITE_NET_HOSTS_H
#define CITE_NET_HOSTS_H

#include "net/job.h"

struct host {
	char *name;
	struct jobs queue;
	struct lookup *lookup; /* the latest, or NULL */
	size_t running, limit;
	double next_start;
	double interval; /* between starts, since it last turned us away */
	double paused;	 /* how long it has held us off since it last served */
	TAILQ_ENTRY(host) link, by_use;
};

struct hosts {
	size_t per_host;
	bool paced;
	void *by_name; /* for tsearch(3) */
	size_t count;
	TAILQ_HEAD(, host) known;   /* the longest unused first */
	TAILQ_HEAD(, host) waiting; /* those with a queue */
};

void hosts_init(struct hosts *hosts, const struct http_settings *settings);
void hosts_release(struct hosts *hosts);

/* Queues a job. One that has been under way before goes first. */
void hosts_add(struct hosts *hosts, struct job *job);

/*
 * Moves up to `room` jobs whose turn has come to `out`, one from each host
 * before a second from any. Returns when to ask again, if no job ends first.
 */
double hosts_take(struct hosts *hosts, size_t room, struct jobs *out);

/* Frees the place of a job that was taken, and heeds what it was told. */
void hosts_leave(struct hosts *hosts, struct job *job);

#endif
