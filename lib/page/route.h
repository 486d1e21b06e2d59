/* What addresses alone tell: where a chain of redirects began and ended. */
#ifndef CITE_PAGE_ROUTE_H
#define CITE_PAGE_ROUTE_H

#include "page/page.h"

/* Borrowed parts of an absolute URL. */
struct route_parts {
	struct str host;  /* without "www." */
	struct str path;  /* from its first slash */
	struct str place; /* all that precedes the query */
	struct str query, fragment;
};

struct route_parts route_split(struct str url);

/* Whether a page within a site was cited, and a front page answered. */
bool route_lost_path(const struct page_response *response);

/* Whether redirects led to an address of this list of signs from another. */
bool route_led_to(const struct page_response *response, const char *list);

/* The rest return an absolute URL for the caller to free, or NULL. */

char *route_resolve(struct str base, struct str reference);

/* The address that a wrapper has in its query. */
char *route_unwrap(struct str url);

/* The target of a refresh such as "0; url=next", and its delay. */
char *route_refresh(struct str base, const char *refresh, double *seconds);

#endif
