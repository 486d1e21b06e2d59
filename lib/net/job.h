/* Inside the client: one request, from hop to hop and attempt to attempt. */
#ifndef CITE_NET_JOB_H
#define CITE_NET_JOB_H

#include <curl/curl.h>
#include <sys/queue.h>

#include "net/decoder.h"
#include "net/http.h"
#include "net/lookup.h"
#include "net/url.h"

#define CANCELLED "the request was cancelled"

struct job {
	struct http_request request; /* its strings are replaced by these: */
	struct curl_slist *headers;
	char *accept, *method;
	struct buf body;
	bool posts;

	struct http_reply *reply;
	http_done *done;
	void *context;
	struct url origin, url;
	const char *proxy; /* for this hop, or NULL */
	int retried;
	bool shuns_http2; /* since it has failed */

	/* The scheduler's. */
	TAILQ_ENTRY(job) link;
	struct host *host;
	bool in_lane; /* see ration.h */
	double began; /* when the attempt left the queue */

	/* The attempt's. */
	CURL *easy; /* NULL until the host has been looked up */
	struct curl_slist *sent_headers, *pinned;
	CURLSH *names;
	struct decoder *decoder;
	enum decoding decoding;
	char error[CURL_ERROR_SIZE];
	bool is_public;	 /* the host is not on our own network */
	bool in_doubt;	 /* the failure might be our network's */
	bool is_final;	 /* another attempt would do no better */
	bool is_put_off; /* for want of memory */
	bool has_body;
	bool sniffed;	  /* request.is_wanted has been asked */
	int socket_error; /* why we could not open one */
};

TAILQ_HEAD(jobs, job);

/* Where the URL will not do, the reply has failed already. */
struct job *job_new(const struct http_request *request, http_done *done,
		    void *context);

/* Takes the first job off a list; NULL if there is none. */
struct job *jobs_pop(struct jobs *jobs);

/* Hands over the reply, and frees the job. */
void job_finish(struct job *job);

/* Records why there is no answer. */
void job_fail(struct job *job, enum link_state state, const char *format, ...)
	PRINTF(3);

/* Until the deadline, as of the attempt's start; infinite without one. */
double job_seconds_left(const struct job *job);

static inline bool job_is_cancelled(const struct job *job)
{
	return job->request.is_cancelled && *job->request.is_cancelled;
}

bool job_is_redirected(const struct job *job);

/* Turns the job to where it was redirected; false if that has failed it. */
bool job_follow(struct job *job);

/* How long to wait before another attempt, or -1 if there is to be none. */
double job_retry_delay(const struct job *job);

/* Forgets the last attempt's answer. */
void job_reset(struct job *job);

#endif
