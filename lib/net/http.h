/*
 * The one HTTP client. It runs on a thread of its own, takes requests from any
 * thread, follows redirects, and speaks only http and https. It honours the
 * proxy variables, SSL_CERT_FILE and SSL_CERT_DIR.
 */
#ifndef CITE_NET_HTTP_H
#define CITE_NET_HTTP_H

#include <stdatomic.h>

#include "core/buf.h"
#include "core/terms.h"
#include "net/header.h"

#define HTTP_MAX_HOPS 20
#define HTTP_DEFAULT_MAX_BYTES ((size_t)32 << 20)

struct http;
struct http_reply;

/* All zeroes gives the defaults. Strings must outlive the client. */
struct http_settings {
	const char *user_agent;
	size_t per_host; /* requests under way at once; 4 by default */
	/* Spaces out requests to a host, and backs off when it asks. */
	bool paced;
	/*
	 * A host that always answers. When a public host fails and none has
	 * answered lately, this is tried; if it fails too, the fault is ours.
	 */
	const char *witness;
};

/* Only `url` is required. Strings are copied. */
struct http_request {
	const char *url;
	struct str body;    /* makes it a POST, unless `ptr` is NULL */
	const char *method; /* only for a request that is `unfollowed` */
	/* "Name: value" lines, then NULL. No other origin ever sees them. */
	const char *const *headers;
	const char *accept;
	uint64_t range_from; /* asks for the body from this byte on */
	bool uncompressed;
	bool unfollowed; /* a redirect is the reply */
	/* Lifts the address policy, as for an endpoint of the user's own. */
	bool allow_private;
	/* An earlier reply, whose cookies and hops this request carries on. */
	const struct http_reply *after;

	/* Set it and call http_wake(): it ends in turn, as STATE_UNKNOWN. */
	const atomic_bool *is_cancelled;
	bool urgent; /* goes to the head of its host's queue */
	/*
	 * Waits while the bodies of such requests, unfreed ones included, fill
	 * their share of memory. Their replies must be freed without waiting
	 * for another.
	 */
	bool rationed;
	double not_before; /* by clock_seconds() */
	/* Seconds for all hops and retries, less time in our queue; 0: none. */
	double timeout;
	double stall_timeout; /* seconds without a byte; 0: none */
	int retries;	      /* after a failure that may pass */

	size_t max_bytes; /* of a body that is kept, once decompressed */
	/* Asked once the body's first kilobyte is in; false cuts it there. */
	bool (*is_wanted)(const struct http_reply *so_far);
	/*
	 * Takes a 2xx body piece by piece, which is then neither kept, capped
	 * nor retried. False cuts it there. It runs on the client's thread.
	 */
	bool (*sink)(void *context, const struct http_reply *so_far,
		     struct str bytes);
	void *sink_context;
};

struct http_reply {
	/*
	 * STATE_OK when a server answered, with whatever status. Otherwise why
	 * not, with `detail` in words: BAD_URL, NOT_ALLOWED, NO_NETWORK,
	 * NO_HOST, REFUSED, TLS, TIMEOUT, REDIRECT_LOOP, SERVER_ERROR for an
	 * answer that made no sense, or UNKNOWN when cancelled.
	 */
	enum link_state state;
	char detail[320];
	int status;	    /* 0 if the last hop gave none */
	char *url;	    /* of the last hop */
	struct buf headers; /* its "Name: value\n" lines */
	struct buf body;    /* the caller may take it over */
	bool cut;	    /* we chose not to read all of the body */
	struct buf hops; /* the URLs that led to `url`, each with a newline */
	double seconds;	 /* what counted towards the timeout */
	bool is_private; /* some hop is not known to have been public */

	/* The client's own. */
	int hop_count;
	struct curl_slist *cookies;
	size_t ration;
	bool is_handed_over;
};

/* Runs on the client's thread, so it must not block. It owns `reply`. */
typedef void http_done(void *context, struct http_reply *reply);

struct http *http_open(const struct http_settings *settings);

/* Waits for every request to end, those that callbacks make included. */
void http_close(struct http *http);

/* Never blocks, so the caller bounds the queue. `done` is called once. */
void http_start(struct http *http, const struct http_request *request,
		http_done *done, void *context);

/* Waits for the reply. Not for use in a callback. */
struct http_reply *http_perform(struct http *http,
				const struct http_request *request);

void http_wake(struct http *http);

void http_reply_free(struct http_reply *reply);

static inline struct str http_header(const struct http_reply *reply,
				     const char *name)
{
	return header_value(buf_str(&reply->headers), name);
}

/* The seconds that Retry-After asks for, or -1. */
double http_retry_after(const struct http_reply *reply);

/* Adds libcurl's line to --version. */
void http_libraries(struct buf *out);

#endif
