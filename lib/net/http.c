/* The client's thread: it moves jobs from queue to look-up to transfer. */
#include "net/http.h"

#include <math.h>
#include <semaphore.h>

#include "core/clock.h"
#include "core/options.h"
#include "core/pool.h"
#include "net/capacity.h"
#include "net/hosts.h"
#include "net/transfer.h"
#include "net/witness.h"

#define LANE_WIDTH 2
#define LOOKUP_LIFETIME 60.0
#define FAILED_LOOKUP_LIFETIME 5.0
/* Behind a proxy there may be no resolver to answer. */
#define LOOKUP_PATIENCE_WITH_PROXY 3.0

struct http {
	pthread_t thread;
	CURLM *multi;
	const char *user_agent;

	pthread_mutex_t lock; /* of this group; the rest is the thread's */
	struct jobs arrived;
	size_t unfinished;
	bool closing;

	struct jobs delayed; /* in order of `not_before` */
	struct hosts hosts;
	struct jobs put_off; /* waiting for the lane; see ration.h */
	size_t in_lane;
	struct jobs looking_up, transferring;
	struct capacity capacity;
	struct witness witness;
};

static void finish(struct http *http, struct job *job)
{
	http->in_lane -= job->in_lane;
	job_finish(job);
	pthread_mutex_lock(&http->lock);
	if (--http->unfinished == 0)
		curl_multi_wakeup(http->multi);
	pthread_mutex_unlock(&http->lock);
}

static void delay(struct http *http, struct job *job)
{
	struct job *earlier = TAILQ_LAST(&http->delayed, jobs);

	while (earlier && earlier->request.not_before > job->request.not_before)
		earlier = TAILQ_PREV(earlier, jobs, link);
	if (earlier)
		TAILQ_INSERT_AFTER(&http->delayed, earlier, job, link);
	else
		TAILQ_INSERT_HEAD(&http->delayed, job, link);
}

static void retry_or_finish(struct http *http, struct job *job)
{
	double wait = job_retry_delay(job);

	if (wait < 0) {
		finish(http, job);
		return;
	}
	job_reset(job);
	job->retried++;
	job->reply->seconds += wait;
	job->request.not_before = clock_seconds() + wait;
	delay(http, job);
}

/* The job is on no list. `code` counts if it got as far as libcurl. */
static void end_attempt(struct http *http, struct job *job, CURLcode code)
{
	if (job->easy) {
		curl_multi_remove_handle(http->multi, job->easy);
		transfer_end(job, code);
	}
	capacity_leave(&http->capacity, job);
	hosts_leave(&http->hosts, job);
	if (job->is_put_off) {
		job_reset(job);
		TAILQ_INSERT_TAIL(&http->put_off, job, link);
		return;
	}
	job->reply->seconds += clock_seconds() - job->began;
	if (witness_hold(&http->witness, job))
		return;
	if (job->reply->state != STATE_OK || !job_is_redirected(job))
		retry_or_finish(http, job);
	else if (job_follow(job))
		hosts_add(&http->hosts, job);
	else
		finish(http, job);
}

static bool needs_lookup(const struct job *job)
{
	const struct lookup *last = job->host->lookup;

	/* The proxy finds the host, and there is no policy to apply. */
	if (job->proxy && job->request.allow_private)
		return false;
	if (!last || !last->done)
		return !last;
	double age = job->began - last->began;

	return last->error ? job->retried || age > FAILED_LOOKUP_LIFETIME
			   : age > LOOKUP_LIFETIME;
}

static void begin_attempt(struct http *http, struct job *job)
{
	job->began = clock_seconds();
	http->capacity.running++;
	if (needs_lookup(job)) {
		lookup_release(job->host->lookup);
		job->host->lookup = lookup_start(job->url.host, http->multi);
	}
	TAILQ_INSERT_TAIL(&http->looking_up, job, link);
}

/* Until when a job waits for its host's look-up. */
static double patience(const struct job *job)
{
	double left = job_seconds_left(job);

	if (!job->host->lookup || job_is_cancelled(job))
		return 0;
	if (job->proxy)
		return fmin(job->began + left / 2,
			    job->host->lookup->began +
				    LOOKUP_PATIENCE_WITH_PROXY);
	return job->began + left;
}

/* `lookup` is NULL where we have waited for it long enough. */
static void connect_job(struct http *http, struct job *job,
			const struct lookup *lookup)
{
	if (job_is_cancelled(job)) {
		job_fail(job, STATE_UNKNOWN, CANCELLED);
	} else if (!lookup && !job->proxy) {
		job_fail(job, STATE_TIMEOUT, "cannot look up %s in time",
			 job->url.host);
		job->in_doubt = true;
	} else if (transfer_begin(job, lookup, http->user_agent)) {
		if (curl_multi_add_handle(http->multi, job->easy))
			diag_die("out of memory");
		TAILQ_INSERT_TAIL(&http->transferring, job, link);
		return;
	}
	end_attempt(http, job, CURLE_OK);
}

/* This and the next return when they are due again. */
static double connect_looked_up(struct http *http)
{
	double now = clock_seconds(), soonest = INFINITY;

	for (struct job *job = TAILQ_FIRST(&http->looking_up), *next; job;
	     job = next) {
		const struct lookup *lookup = job->host->lookup;
		bool done = lookup && lookup->done;

		next = TAILQ_NEXT(job, link);
		if (done || patience(job) <= now) {
			TAILQ_REMOVE(&http->looking_up, job, link);
			connect_job(http, job, done ? lookup : NULL);
			soonest = now;
		} else {
			soonest = fmin(soonest, patience(job));
		}
	}
	return soonest;
}

static double begin_due(struct http *http)
{
	struct jobs due = TAILQ_HEAD_INITIALIZER(due);
	double now = clock_seconds();
	struct job *job;

	while ((job = jobs_pop(&http->witness.settled)))
		retry_or_finish(http, job);
	while (http->in_lane < LANE_WIDTH && (job = jobs_pop(&http->put_off))) {
		job->in_lane = true;
		http->in_lane++;
		hosts_add(&http->hosts, job);
	}
	while ((job = TAILQ_FIRST(&http->delayed)) &&
	       job->request.not_before <= now)
		hosts_add(&http->hosts, jobs_pop(&http->delayed));
	double soonest = fmin(
		job ? job->request.not_before : INFINITY,
		hosts_take(&http->hosts, capacity_room(&http->capacity), &due));

	while ((job = jobs_pop(&due)))
		begin_attempt(http, job);
	return soonest;
}

static void run_transfers(struct http *http)
{
	const CURLMsg *message;
	struct job *job;
	int count;

	curl_multi_perform(http->multi, &count);
	while ((message = curl_multi_info_read(http->multi, &count))) {
		curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &job);
		TAILQ_REMOVE(&http->transferring, job, link);
		end_attempt(http, job, message->data.result);
	}
}

/* False when there will be no more to do. */
static bool take_orders(struct http *http)
{
	struct jobs arrived = TAILQ_HEAD_INITIALIZER(arrived);

	pthread_mutex_lock(&http->lock);
	bool finished = http->closing && !http->unfinished;

	TAILQ_CONCAT(&arrived, &http->arrived, link);
	pthread_mutex_unlock(&http->lock);

	for (struct job *job; (job = jobs_pop(&arrived));) {
		if (job->reply->state != STATE_OK)
			finish(http, job);
		else if (job->request.not_before > 0)
			delay(http, job);
		else
			hosts_add(&http->hosts, job);
	}
	return !finished;
}

static void *run(void *argument)
{
	struct http *http = argument;

	while (take_orders(http)) {
		double due = begin_due(http);

		due = fmin(due, connect_looked_up(http));
		double wait = fmin(fmax(due - clock_seconds(), 0), 60);

		curl_multi_poll(http->multi, NULL, 0, (int)ceil(wait * 1000),
				NULL);
		run_transfers(http);
	}
	return NULL;
}

struct http *http_open(const struct http_settings *settings)
{
	struct http *http = xcalloc(1, sizeof(*http));

	if (curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK)
		http->multi = curl_multi_init();
	if (!http->multi)
		diag_die("cannot start libcurl");
	http->user_agent = settings->user_agent ? settings->user_agent
						: "cite-tools/" CITE_VERSION;
	capacity_init(&http->capacity);
	curl_multi_setopt(http->multi, CURLMOPT_MAXCONNECTS,
			  (long)http->capacity.ceiling);
	pthread_mutex_init(&http->lock, NULL);
	TAILQ_INIT(&http->arrived);
	TAILQ_INIT(&http->delayed);
	TAILQ_INIT(&http->put_off);
	TAILQ_INIT(&http->looking_up);
	TAILQ_INIT(&http->transferring);
	hosts_init(&http->hosts, settings);
	witness_init(&http->witness, http, settings->witness);
	http->thread = thread_start(run, http);
	return http;
}

void http_close(struct http *http)
{
	pthread_mutex_lock(&http->lock);
	http->closing = true;
	pthread_mutex_unlock(&http->lock);
	curl_multi_wakeup(http->multi);
	pthread_join(http->thread, NULL);
	hosts_release(&http->hosts);
	curl_multi_cleanup(http->multi);
	curl_global_cleanup();
	pthread_mutex_destroy(&http->lock);
	free(http);
}

void http_start(struct http *http, const struct http_request *request,
		http_done *done, void *context)
{
	struct job *job = job_new(request, done, context);

	pthread_mutex_lock(&http->lock);
	if (TAILQ_EMPTY(&http->arrived))
		curl_multi_wakeup(http->multi);
	TAILQ_INSERT_TAIL(&http->arrived, job, link);
	http->unfinished++;
	pthread_mutex_unlock(&http->lock);
}

void http_wake(struct http *http)
{
	curl_multi_wakeup(http->multi);
}

struct waiter {
	sem_t ready;
	struct http_reply *reply;
};

static void wake_waiter(void *context, struct http_reply *reply)
{
	struct waiter *waiter = context;

	waiter->reply = reply;
	sem_post(&waiter->ready);
}

struct http_reply *http_perform(struct http *http,
				const struct http_request *request)
{
	struct waiter waiter = {0};

	sem_init(&waiter.ready, 0, 0);
	http_start(http, request, wake_waiter, &waiter);
	while (sem_wait(&waiter.ready))
		;
	sem_destroy(&waiter.ready);
	return waiter.reply;
}

void http_libraries(struct buf *out)
{
	buf_printf(out, "%s\n", curl_version());
}
