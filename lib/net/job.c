#include "net/job.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "net/ration.h"

#define FIRST_RETRY_SECONDS 0.5
#define MAX_RETRY_SECONDS 60.0

/* Takes `text` as the next hop, unless it will not do. */
static bool aim(struct job *job, struct str text)
{
	struct url next;
	const char *why;
	enum link_state state = url_parse(&next, job->url.text, text, &why);

	if (state != STATE_OK) {
		/* A server's bad redirect says nothing against the link. */
		if (job->url.text)
			job_fail(job,
				 state == STATE_BAD_URL ? STATE_SERVER_ERROR
							: state,
				 "redirected to '%.*s': %s",
				 STR_ARG(str_slice(text, 0, 120)), why);
		else
			job_fail(job, state, "%s", why);
		return false;
	}
	if (job->reply->url) {
		buf_printf(&job->reply->hops, "%s\n", job->reply->url);
		job->reply->hop_count++;
		free(job->reply->url);
	}
	job->reply->url = str_dup(str_of(next.text));
	url_release(&job->url);
	job->url = next;
	job->proxy = proxy_for(&next);
	if (job->reply->hop_count > HTTP_MAX_HOPS)
		job_fail(job, STATE_REDIRECT_LOOP, "more than %d redirects",
			 HTTP_MAX_HOPS);
	return job->reply->hop_count <= HTTP_MAX_HOPS;
}

static void carry_on(struct http_reply *reply, const struct http_reply *before)
{
	reply->url = str_dup(str_of(before->url));
	buf_add(&reply->hops, buf_str(&before->hops));
	reply->hop_count = before->hop_count;
	reply->is_private = before->is_private;
	for (struct curl_slist *each = before->cookies; each; each = each->next)
		reply->cookies = curl_slist_append(reply->cookies, each->data);
}

static void copy_headers(struct job *job, const char *const *headers)
{
	for (; headers && *headers; headers++) {
		if (strpbrk(*headers, "\r\n"))
			job_fail(job, STATE_NOT_ALLOWED,
				 "the header '%.*s' holds a line break",
				 (int)strcspn(*headers, ":"), *headers);
		job->headers = curl_slist_append(job->headers, *headers);
	}
}

struct job *job_new(const struct http_request *request, http_done *done,
		    void *context)
{
	struct job *job = xcalloc(1, sizeof(*job));

	job->request = *request;
	if (!request->max_bytes)
		job->request.max_bytes = HTTP_DEFAULT_MAX_BYTES;
	job->done = done;
	job->context = context;
	job->reply = xcalloc(1, sizeof(*job->reply));
	job->reply->state = STATE_OK;
	job->posts = request->body.ptr != NULL;
	if (job->posts)
		buf_add(&job->body, request->body);
	if (request->accept)
		job->accept = xasprintf("Accept: %s", request->accept);
	if (request->method)
		job->method = str_dup(str_of(request->method));
	if (request->after)
		carry_on(job->reply, request->after);
	copy_headers(job, request->headers);
	if (!aim(job, str_of(request->url)) && !job->reply->url)
		job->reply->url = str_dup(str_of(request->url));
	if (job->headers)
		url_parse(&job->origin, NULL, str_of(request->url), NULL);
	return job;
}

struct job *jobs_pop(struct jobs *jobs)
{
	struct job *job = TAILQ_FIRST(jobs);

	if (job)
		TAILQ_REMOVE(jobs, job, link);
	return job;
}

void job_finish(struct job *job)
{
	ration_hand_over(job->reply);
	job->done(job->context, job->reply);
	curl_slist_free_all(job->headers);
	free(job->accept);
	free(job->method);
	buf_release(&job->body);
	url_release(&job->origin);
	url_release(&job->url);
	free(job);
}

void job_fail(struct job *job, enum link_state state, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(job->reply->detail, sizeof(job->reply->detail), format, args);
	va_end(args);
	job->reply->state = state;
}

double job_seconds_left(const struct job *job)
{
	double timeout = job->request.timeout;

	return timeout > 0 ? timeout - job->reply->seconds : INFINITY;
}

bool job_is_redirected(const struct job *job)
{
	int status = job->reply->status;

	return !job->request.unfollowed && status / 100 == 3 && status != 304 &&
	       http_header(job->reply, "Location").len;
}

bool job_follow(struct job *job)
{
	bool keeps_method =
		job->reply->status == 307 || job->reply->status == 308;

	if (!aim(job, http_header(job->reply, "Location")))
		return false;
	job->posts = job->posts && keeps_method;
	job_reset(job);
	return true;
}

static bool may_pass(const struct http_reply *reply)
{
	if (reply->state == STATE_OK)
		return reply->status == 408 || reply->status == 429 ||
		       (reply->status / 100 == 5 && reply->status != 501);
	return reply->state == STATE_REFUSED || reply->state == STATE_TLS ||
	       reply->state == STATE_SERVER_ERROR ||
	       reply->state == STATE_TIMEOUT;
}

double job_retry_delay(const struct job *job)
{
	if (job->is_final || job->retried >= job->request.retries ||
	    !may_pass(job->reply))
		return -1;
	double delay = fmax(http_retry_after(job->reply),
			    ldexp(FIRST_RETRY_SECONDS, job->retried));

	return delay <= MAX_RETRY_SECONDS && delay < job_seconds_left(job)
		       ? delay
		       : -1;
}

void job_reset(struct job *job)
{
	struct http_reply *reply = job->reply;

	reply->state = STATE_OK;
	reply->detail[0] = '\0';
	reply->status = 0;
	reply->cut = false;
	buf_release(&reply->headers);
	buf_release(&reply->body);
	ration_return(reply);
	job->in_doubt = job->is_final = job->sniffed = false;
	job->is_put_off = job->has_body = false;
	job->decoding = DECODING_HUNGRY;
	job->socket_error = 0;
}
