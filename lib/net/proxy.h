#ifndef CITE_NET_PROXY_H
#define CITE_NET_PROXY_H

#include "net/url.h"

/*
 * The proxy that the environment names for `url`, by curl(1)'s rules, or NULL.
 * libcurl would choose one unasked, but would not tell us that it had, and both
 * the address policy and the blame for a failure depend on that.
 */
const char *proxy_for(const struct url *url);

#endif
