#include "net/hosts.h"

#include <math.h>
#include <search.h>

#include "core/clock.h"
#include "net/ration.h"

#define DEFAULT_PER_HOST 4
#define REMEMBERED_HOSTS 4096
#define PUBLIC_INTERVAL 0.05
#define MAX_INTERVAL 1.0
#define BACKLOG_POLL_SECONDS 0.005
/* A host that never relents must not hold the run for ever. */
#define MAX_PAUSED_SECONDS 60.0

void hosts_init(struct hosts *hosts, const struct http_settings *settings)
{
	*hosts = (struct hosts){
		.per_host = settings->per_host ? settings->per_host
					       : DEFAULT_PER_HOST,
		.paced = settings->paced,
	};
	TAILQ_INIT(&hosts->known);
	TAILQ_INIT(&hosts->waiting);
}

static int by_name(const void *left, const void *right)
{
	const struct host *a = left, *b = right;

	return strcmp(a->name, b->name);
}

static void forget_idle(struct hosts *hosts, size_t spared)
{
	struct host *host = TAILQ_FIRST(&hosts->known), *next;

	for (; host && hosts->count > spared; host = next) {
		if (host->running || !TAILQ_EMPTY(&host->queue))
			return;
		next = TAILQ_NEXT(host, by_use);
		TAILQ_REMOVE(&hosts->known, host, by_use);
		tdelete(host, &hosts->by_name, by_name);
		hosts->count--;
		lookup_release(host->lookup);
		free(host->name);
		free(host);
	}
}

void hosts_release(struct hosts *hosts)
{
	forget_idle(hosts, 0);
}

/* The two usual ports are one host; another port is another service. */
static struct host *host_of(struct hosts *hosts, const struct url *url)
{
	char *name = xasprintf("%s %ld", url->host,
			       url->port == 443 ? 80 : url->port);
	struct host **found =
		tfind(&(struct host){name}, &hosts->by_name, by_name);
	struct host *host = found ? *found : xcalloc(1, sizeof(*host));

	if (found) {
		free(name);
		TAILQ_REMOVE(&hosts->known, host, by_use);
	} else {
		forget_idle(hosts, REMEMBERED_HOSTS);
		host->name = name;
		TAILQ_INIT(&host->queue);
		host->limit = hosts->per_host;
		host->lookup = lookup_literal(url->host);
		if (!tsearch(host, &hosts->by_name, by_name))
			diag_die("out of memory");
		hosts->count++;
	}
	TAILQ_INSERT_TAIL(&hosts->known, host, by_use);
	return host;
}

void hosts_add(struct hosts *hosts, struct job *job)
{
	struct host *host = job->host = host_of(hosts, &job->url);

	if (TAILQ_EMPTY(&host->queue))
		TAILQ_INSERT_TAIL(&hosts->waiting, host, link);
	if (job->request.urgent || job->began > 0 || job->reply->hop_count)
		TAILQ_INSERT_HEAD(&host->queue, job, link);
	else
		TAILQ_INSERT_TAIL(&host->queue, job, link);
}

static double interval_of(const struct hosts *hosts, const struct host *host)
{
	const struct job *next = TAILQ_FIRST(&host->queue);
	bool is_ours = host->lookup && host->lookup->done &&
		       host->lookup->addresses.len &&
		       !host->lookup->public_count;
	bool is_spaced = hosts->paced && !is_ours && !next->request.urgent;

	return fmax(host->interval, is_spaced ? PUBLIC_INTERVAL : 0);
}

static double turn_of(const struct host *host, double now)
{
	if (TAILQ_FIRST(&host->queue)->request.rationed &&
	    ration_is_backed_up())
		return now + BACKLOG_POLL_SECONDS;
	return host->next_start;
}

double hosts_take(struct hosts *hosts, size_t room, struct jobs *out)
{
	double now = clock_seconds(), soonest = INFINITY;

	for (size_t before = 0; room && room != before;) {
		struct host *host = TAILQ_FIRST(&hosts->waiting), *next;

		for (before = room; host && room; host = next) {
			next = TAILQ_NEXT(host, link);
			if (host->running >= host->limit)
				continue;
			if (turn_of(host, now) > now) {
				soonest = fmin(soonest, turn_of(host, now));
				continue;
			}
			host->next_start = now + interval_of(hosts, host);
			host->running++;
			struct job *job = jobs_pop(&host->queue);

			TAILQ_INSERT_TAIL(out, job, link);
			if (TAILQ_EMPTY(&host->queue))
				TAILQ_REMOVE(&hosts->waiting, host, link);
			room--;
		}
	}
	return soonest;
}

/* False once the host has held us off for too long. */
static bool back_off(struct host *host, double asked)
{
	double now = clock_seconds();

	host->limit = 1;
	host->interval =
		fmin(fmax(host->interval, PUBLIC_INTERVAL) * 2, MAX_INTERVAL);
	double until = now + fmax(asked, host->interval);
	double longer = until - fmax(host->next_start, now);

	if (host->paused + longer > MAX_PAUSED_SECONDS)
		return false;
	if (longer > 0) {
		host->paused += longer;
		host->next_start = until;
	}
	return true;
}

void hosts_leave(struct hosts *hosts, struct job *job)
{
	struct host *host = job->host;
	int status = job->reply->status;

	host->running--;
	if (!hosts->paced || !status)
		return;
	double asked = http_retry_after(job->reply);

	if (status == 429 || (status == 503 && asked >= 0)) {
		job->is_final |= !back_off(
			host, asked < job->request.timeout ? asked : 0);
	} else if (host->interval > PUBLIC_INTERVAL) {
		host->paused = 0;
		host->interval *= 0.8;
	} else {
		host->interval = 0;
		host->limit = MIN(host->limit + 1, hosts->per_host);
	}
}
