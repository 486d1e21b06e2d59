/* URLs, as libcurl parses them. */
#ifndef CITE_NET_URL_H
#define CITE_NET_URL_H

#include "core/buf.h"
#include "core/terms.h"

/* All zeroes is no URL. */
struct url {
	char *text; /* as it is sent: ASCII, and with no fragment */
	char *host; /* in lower case; an IPv6 address has no brackets */
	long port;
	bool secure;
};

/*
 * Reads `text`, relative to `base`. With a NULL base, "example.org/a" and a DOI
 * mean what they do to a person. Bytes that cannot be sent are encoded, and
 * existing escapes are left alone. Returns STATE_OK, or STATE_BAD_URL or
 * STATE_NOT_ALLOWED with `*why`, unless that is NULL, set to a constant.
 */
enum link_state url_parse(struct url *url, const char *base, struct str text,
			  const char **why);
void url_release(struct url *url);

/*
 * One spelling for all that name the same page, for the caller to free: the
 * parsed text or, where `text` will not parse, that encoded and without its
 * fragment.
 */
char *url_key(struct str text);

/* The proxy that the environment names, by curl(1)'s rules, or NULL. */
const char *proxy_for(const struct url *url);

bool url_same_origin(const struct url *a, const struct url *b);

/* Appends `text` encoded as one value of a query. */
void url_escape(struct buf *out, struct str text);

/* Appends `text` with its percent escapes decoded. */
void url_unescape(struct buf *out, struct str text);

#endif
