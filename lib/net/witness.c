#include "net/witness.h"

#include "core/clock.h"

#define MEMORY_SECONDS 5.0
#define TIMEOUT_SECONDS 5.0

void witness_init(struct witness *witness, struct http *http, const char *host)
{
	*witness = (struct witness){.http = http, .host = host};
	TAILQ_INIT(&witness->held);
	TAILQ_INIT(&witness->settled);
}

static bool shares_failure(const struct witness *witness,
			   const struct http_reply *reply)
{
	/* A proxy that turns everything away does so with one status. */
	if (reply->state == STATE_OK)
		return witness->status == reply->status;
	/* To refuse us or fail a handshake, it had to be found by name. */
	if (reply->state == STATE_NO_HOST &&
	    (witness->state == STATE_REFUSED || witness->state == STATE_TLS))
		return false;
	return witness->state != STATE_OK;
}

static void settle(const struct witness *witness, struct job *job)
{
	if (clock_seconds() < witness->trusted_until ||
	    !shares_failure(witness, job->reply))
		return;
	job_reset(job);
	job_fail(job, STATE_NO_NETWORK, "cannot reach %s, nor even %s",
		 job->url.host, witness->host);
}

static void hear(void *context, struct http_reply *reply)
{
	struct witness *witness = context;
	struct job *job;

	witness->asking = false;
	witness->heard_until = clock_seconds() + MEMORY_SECONDS;
	witness->state = reply->state;
	witness->status = reply->status;
	http_reply_free(reply);
	TAILQ_FOREACH(job, &witness->held, link)
		settle(witness, job);
	TAILQ_CONCAT(&witness->settled, &witness->held, link);
}

/* Uses the job's scheme, and so its proxy and its certificates. */
static void ask(struct witness *witness, const struct job *job)
{
	char *url = xasprintf("%s://%s/", job->url.secure ? "https" : "http",
			      witness->host);
	struct http_request request = {
		.url = url,
		.allow_private = true,
		.unfollowed = true,
		.timeout = TIMEOUT_SECONDS,
		.max_bytes = 1,
	};

	witness->asking = true;
	http_start(witness->http, &request, hear, witness);
	free(url);
}

bool witness_hold(struct witness *witness, struct job *job)
{
	double now = clock_seconds();

	if (!witness->host || job->done == hear)
		return false;
	if (!job->in_doubt) {
		if (job->is_public && job->reply->state == STATE_OK)
			witness->trusted_until = now + MEMORY_SECONDS;
		return false;
	}
	if (now < witness->trusted_until || now < witness->heard_until) {
		settle(witness, job);
		return false;
	}
	if (!witness->asking)
		ask(witness, job);
	TAILQ_INSERT_TAIL(&witness->held, job, link);
	return true;
}
