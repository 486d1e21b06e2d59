/* IP addresses, and which of them a stranger's link may lead to. */
#ifndef CITE_NET_ADDRESS_H
#define CITE_NET_ADDRESS_H

#include <netinet/in.h>

#include "core/buf.h"

/* IPv4 is held mapped, as ::ffff:a.b.c.d. */
struct address {
	struct in6_addr ip;
};

struct address address_of_socket(const struct sockaddr *socket);

/*
 * Reads a host that needs no look-up: a literal in any spelling, such as
 * 0x7f.1, or a name under localhost. False for any other.
 */
bool address_of_host(const char *host, struct address *address);

/* Whether it lies in a range such as "10.0.0.0/8", or is that one address. */
bool address_in_range(const struct address *address, struct str range);

/* False for loopback, private, link-local and all other special ranges. */
bool address_is_public(const struct address *address);

/* Appends it as a URL has it, so IPv6 in brackets. */
void address_format(const struct address *address, struct buf *out);

#endif
