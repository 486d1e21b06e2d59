#include "net/transfer.h"

#include <errno.h>
#include <math.h>
#include <netdb.h>
#include <stdio.h>

#include "core/clock.h"

/* Short enough to leave time for another attempt. */
#define CONNECT_SECONDS_BEFORE_RETRY 10.0
#define REFUSAL "%s is not a public address; --allow-private would fetch it"

/* The last word of the address policy: no socket, no connection. */
static curl_socket_t on_socket(void *argument, curlsocktype purpose,
			       struct curl_sockaddr *peer)
{
	struct job *job = argument;
	struct address address = address_of_socket(&peer->addr);

	(void)purpose;
	if (!job->request.allow_private && !job->proxy &&
	    !address_is_public(&address))
		return CURL_SOCKET_BAD;
	int fd = socket(peer->family, peer->socktype | SOCK_CLOEXEC,
			peer->protocol);

	if (fd < 0 && errno != EAFNOSUPPORT)
		job->socket_error = errno;
	return fd;
}

static int on_progress(void *argument, curl_off_t expected, curl_off_t received,
		       curl_off_t to_send, curl_off_t sent)
{
	(void)expected, (void)received, (void)to_send, (void)sent;
	return job_is_cancelled(argument);
}

/* Decides, from the look-up alone, whether a connection is to be tried. */
static bool admit(struct job *job, const struct lookup *lookup)
{
	const char *host = job->url.host;
	size_t count = lookup ? lookup->addresses.len : 0;

	job->is_public = !count || lookup->public_count;
	job->reply->is_private |= job->request.allow_private &&
				  (!lookup || lookup->public_count < count);
	/* A proxy might pick any of the addresses; we pick a public one. */
	if (count && !job->request.allow_private &&
	    lookup->public_count < (job->proxy ? count : 1)) {
		job_fail(job, STATE_NOT_ALLOWED, REFUSAL, host);
		return false;
	}
	if (count || job->proxy || !lookup)
		return true;

	if (lookup->error == EAI_NONAME || lookup->error == EAI_NODATA)
		job_fail(job, STATE_NO_HOST, "no host is named %s", host);
	else
		job_fail(job,
			 lookup->error == EAI_AGAIN || lookup->error == EAI_FAIL
				 ? STATE_TIMEOUT
				 : STATE_NO_NETWORK,
			 "cannot look up %s: %s", host,
			 gai_strerror(lookup->error));
	job->in_doubt = job->reply->state != STATE_NO_NETWORK;
	return false;
}

/*
 * Has libcurl use the addresses that we found. They go into a cache of their
 * own, since it would walk a common one at the end of every transfer.
 */
static void pin_addresses(struct job *job, const struct lookup *lookup)
{
	struct buf entry = {0};

	buf_printf(&entry, "%s:%ld", job->url.host, job->url.port);
	for (size_t i = 0; i < lookup->addresses.len; i++) {
		buf_putc(&entry, i ? ',' : ':');
		address_format(&lookup->addresses.at[i], &entry);
	}
	job->names = curl_share_init();
	curl_share_setopt(job->names, CURLSHOPT_SHARE, CURL_LOCK_DATA_DNS);
	curl_easy_setopt(job->easy, CURLOPT_SHARE, job->names);
	job->pinned = curl_slist_append(NULL, buf_cstr(&entry));
	curl_easy_setopt(job->easy, CURLOPT_RESOLVE, job->pinned);
	buf_release(&entry);
}

static void set_message(struct job *job)
{
	struct curl_slist *headers = curl_slist_append(NULL, "Expect:");
	CURL *easy = job->easy;
	char range[32];

	if (!job->request.uncompressed)
		headers = curl_slist_append(
			headers, "Accept-Encoding: " DECODER_ACCEPTS);
	if (job->accept)
		headers = curl_slist_append(headers, job->accept);
	if (job->headers && url_same_origin(&job->origin, &job->url))
		for (struct curl_slist *h = job->headers; h; h = h->next)
			headers = curl_slist_append(headers, h->data);
	job->sent_headers = headers;
	curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers);

	curl_easy_setopt(easy, CURLOPT_COOKIEFILE, "");
	for (struct curl_slist *c = job->reply->cookies; c; c = c->next)
		curl_easy_setopt(easy, CURLOPT_COOKIELIST, c->data);

	if (job->request.range_from) {
		snprintf(range, sizeof(range), "%ju-",
			 (uintmax_t)job->request.range_from);
		curl_easy_setopt(easy, CURLOPT_RANGE, range);
	}
	curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, job->method);
	if (job->posts) {
		curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE,
				 (curl_off_t)job->body.len);
		curl_easy_setopt(easy, CURLOPT_POSTFIELDS,
				 buf_cstr(&job->body));
	}
}

/* libcurl takes 0 for no limit. */
static long milliseconds(double seconds)
{
	return isfinite(seconds) ? (long)fmax(1, ceil(seconds * 1000)) : 0;
}

static void set_deadlines(struct job *job)
{
	double left = job_seconds_left(job) - (clock_seconds() - job->began);
	double stall = job->request.stall_timeout;
	double connecting = stall > 0 ? stall : left;

	if (job->retried < job->request.retries)
		connecting = fmin(connecting, CONNECT_SECONDS_BEFORE_RETRY);
	curl_easy_setopt(job->easy, CURLOPT_TIMEOUT_MS, milliseconds(left));
	curl_easy_setopt(job->easy, CURLOPT_CONNECTTIMEOUT_MS,
			 milliseconds(connecting));
	if (stall > 0) {
		curl_easy_setopt(job->easy, CURLOPT_LOW_SPEED_LIMIT, 1L);
		curl_easy_setopt(job->easy, CURLOPT_LOW_SPEED_TIME,
				 (long)ceil(stall));
	}
}

static void set_trust(CURL *easy)
{
	const char *file = getenv("SSL_CERT_FILE");
	const char *folder = getenv("SSL_CERT_DIR");

	if (file && *file)
		curl_easy_setopt(easy, CURLOPT_CAINFO, file);
	/* With no folder, libcurl reads the file once, not per connection. */
	curl_easy_setopt(easy, CURLOPT_CAPATH,
			 folder && *folder ? folder : NULL);
}

bool transfer_begin(struct job *job, const struct lookup *lookup,
		    const char *user_agent)
{
	if (!admit(job, lookup))
		return false;
	CURL *easy = job->easy = curl_easy_init();

	if (!easy)
		diag_die("out of memory");
	job->error[0] = '\0';
	curl_easy_setopt(easy, CURLOPT_PRIVATE, job);
	curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, job->error);
	curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(easy, CURLOPT_URL, job->url.text);
	curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
	curl_easy_setopt(easy, CURLOPT_USERAGENT, user_agent);
	curl_easy_setopt(easy, CURLOPT_PROXY, job->proxy ? job->proxy : "");
	curl_easy_setopt(easy, CURLOPT_NOPROXY, "");
	curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
	curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, on_socket);
	curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, job);
	curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, receive_header);
	curl_easy_setopt(easy, CURLOPT_HEADERDATA, job);
	curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive_body);
	curl_easy_setopt(easy, CURLOPT_WRITEDATA, job);
	curl_easy_setopt(easy, CURLOPT_XFERINFOFUNCTION, on_progress);
	curl_easy_setopt(easy, CURLOPT_XFERINFODATA, job);
	curl_easy_setopt(easy, CURLOPT_NOPROGRESS,
			 (long)!job->request.is_cancelled);
	if (!job->proxy && !strchr(job->url.host, ':'))
		pin_addresses(job, lookup);
	if (job->shuns_http2)
		curl_easy_setopt(easy, CURLOPT_HTTP_VERSION,
				 (long)CURL_HTTP_VERSION_1_1);
	set_trust(easy);
	set_message(job);
	set_deadlines(job);
	return true;
}

static enum link_state state_of_code(CURLcode code)
{
	switch (code) {
	case CURLE_OPERATION_TIMEDOUT:
		return STATE_TIMEOUT;
	case CURLE_COULDNT_CONNECT:
	case CURLE_GOT_NOTHING:
	case CURLE_HTTP2_STREAM:
	case CURLE_PARTIAL_FILE:
	case CURLE_PROXY:
	case CURLE_RECV_ERROR:
	case CURLE_SEND_ERROR:
		return STATE_REFUSED;
	case CURLE_PEER_FAILED_VERIFICATION:
	case CURLE_SSL_CIPHER:
	case CURLE_SSL_CONNECT_ERROR:
		return STATE_TLS;
	case CURLE_URL_MALFORMAT:
		return STATE_BAD_URL;
	case CURLE_COULDNT_RESOLVE_HOST:
	case CURLE_FAILED_INIT:
	case CURLE_SSL_CACERT_BADFILE:
		return STATE_NO_NETWORK;
	default:
		return STATE_SERVER_ERROR;
	}
}

static long number_info(const struct job *job, CURLINFO info)
{
	long number = 0;

	curl_easy_getinfo(job->easy, info, &number);
	return number;
}

/* Whether connect(2) failed for want of something on this machine. */
static bool is_local_error(long error)
{
	return error == ENETUNREACH || error == ENETDOWN ||
	       error == EADDRNOTAVAIL || error == ENOBUFS || error == EACCES ||
	       error == EPERM;
}

static void explain_failure(struct job *job, CURLcode code)
{
	const char *words = *job->error ? job->error : curl_easy_strerror(code);
	long tunnel = number_info(job, CURLINFO_HTTP_CONNECTCODE);
	long error = number_info(job, CURLINFO_OS_ERRNO);
	bool sent = number_info(job, CURLINFO_REQUEST_SIZE) > 0;
	bool unconnected = code == CURLE_COULDNT_CONNECT;

	if (unconnected && (job->socket_error || is_local_error(error)))
		job_fail(job, STATE_NO_NETWORK, "cannot connect to %s: %s",
			 job->url.host,
			 strerror(job->socket_error ? job->socket_error
						    : (int)error));
	else if (job->proxy && !sent && !tunnel &&
		 (unconnected || code == CURLE_COULDNT_RESOLVE_PROXY))
		/* libcurl's own words may quote the proxy's password. */
		job_fail(job, STATE_NO_NETWORK, "cannot reach the proxy: %s",
			 curl_easy_strerror(code));
	else if (tunnel >= 300)
		job_fail(job, tunnel < 500 ? STATE_NO_NETWORK : STATE_REFUSED,
			 "the proxy would not connect to %s: status %ld",
			 job->url.host, tunnel);
	else
		job_fail(job, state_of_code(code), "%s", words);
	job->shuns_http2 |= code == CURLE_HTTP2 || code == CURLE_HTTP2_STREAM;
	job->is_final |= code == CURLE_PEER_FAILED_VERIFICATION;
	job->in_doubt = job->is_public && job->reply->state != STATE_NO_NETWORK;
}

/* Outside a tunnel, a proxy's own refusal looks like a server's. */
static void examine_relayed(struct job *job)
{
	int status = job->reply->status;

	if (status == 407)
		job_fail(job, STATE_NO_NETWORK, "the proxy wants a password");
	job->in_doubt = job->is_public &&
			(status == 403 || (status >= 502 && status <= 504));
}

void transfer_end(struct job *job, CURLcode code)
{
	struct http_reply *reply = job->reply;
	/* The body of a redirect or of an error need not arrive whole. */
	bool must_be_whole =
		reply->state == STATE_OK && !reply->cut && reply->status < 300;

	if (job_is_cancelled(job))
		job_fail(job, STATE_UNKNOWN, CANCELLED);
	else if (must_be_whole && job->decoding == DECODING_FAILED)
		job_fail(job, STATE_SERVER_ERROR,
			 "the compressed body is damaged");
	else if (must_be_whole && code != CURLE_OK)
		explain_failure(job, code);
	else if (must_be_whole && job->decoder &&
		 job->decoding != DECODING_ENDED)
		job_fail(job, STATE_SERVER_ERROR,
			 "the compressed body breaks off");
	else if (reply->status == 511)
		job_fail(job, STATE_NO_NETWORK, "the network wants a sign-in");
	else if (job->proxy && !job->url.secure)
		examine_relayed(job);

	curl_slist_free_all(reply->cookies);
	curl_easy_getinfo(job->easy, CURLINFO_COOKIELIST, &reply->cookies);
	curl_easy_cleanup(job->easy);
	curl_share_cleanup(job->names);
	curl_slist_free_all(job->sent_headers);
	curl_slist_free_all(job->pinned);
	decoder_free(job->decoder);
	job->decoder = NULL;
	job->easy = NULL;
	job->names = NULL;
	job->sent_headers = job->pinned = NULL;
}
