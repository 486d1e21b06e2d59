#include "net/address.h"

#include <arpa/inet.h>

#define IPV4_OFFSET 12

/* From IANA's registries of special-purpose addresses. */
static const char *const special_ranges[] = {
	"127.0.0.0/8",	   /* loopback */
	"0.0.0.0/8",	   /* this host */
	"10.0.0.0/8",	   /* private */
	"172.16.0.0/12",   /* private */
	"192.168.0.0/16",  /* private */
	"100.64.0.0/10",   /* shared by a carrier or a VPN */
	"169.254.0.0/16",  /* link-local, with clouds' metadata services */
	"168.63.129.16",   /* Azure's host agent, private in all but number */
	"192.0.0.0/24",	   /* protocol assignments */
	"192.0.2.0/24",	   /* documentation */
	"198.51.100.0/24", /* documentation */
	"203.0.113.0/24",  /* documentation */
	"198.18.0.0/15",   /* benchmarking */
	"224.0.0.0/3",	   /* multicast, reserved and broadcast */
	"2001::/23",	   /* protocol assignments, with Teredo */
	"2001:db8::/32",   /* documentation */
	"3fff::/20",	   /* documentation */
};

/* Gateways pass these on to the IPv4 address that they hold. */
static const struct {
	const char *range;
	size_t offset;
} translated_ranges[] = {
	{"64:ff9b::/96", IPV4_OFFSET}, /* NAT64 */
	{"2002::/16", 2},	       /* 6to4 */
};

static struct address of_ipv4(const void *bytes)
{
	struct address address = {.ip.s6_addr = {[10] = 0xff, 0xff}};

	memcpy(address.ip.s6_addr + IPV4_OFFSET, bytes, sizeof(struct in_addr));
	return address;
}

static bool is_ipv4(const struct address *address)
{
	return IN6_IS_ADDR_V4MAPPED(&address->ip);
}

struct address address_of_socket(const struct sockaddr *socket)
{
	if (socket->sa_family == AF_INET)
		return of_ipv4(&((const struct sockaddr_in *)socket)->sin_addr);
	return (struct address){
		((const struct sockaddr_in6 *)socket)->sin6_addr};
}

static bool read_literal(struct str text, struct address *address)
{
	char *literal = str_dup(text);
	struct in_addr ipv4;
	bool found = inet_aton(literal, &ipv4);

	if (found)
		*address = of_ipv4(&ipv4);
	else
		found = inet_pton(AF_INET6, literal, &address->ip) == 1;
	free(literal);
	return found;
}

bool address_of_host(const char *host, struct address *address)
{
	struct str name = str_of(host);

	while (str_ends(name, "."))
		name.len--;
	if (str_is(name, "localhost") || str_ends(name, ".localhost"))
		name = STR("127.0.0.1");
	return read_literal(name, address);
}

bool address_in_range(const struct address *address, struct str range)
{
	struct str first = str_cut(&range, '/');
	struct address start;
	long bits = range.len ? 0 : 128;

	if (!read_literal(first, &start) || range.len > 3)
		return false;
	for (size_t i = 0; i < range.len; i++)
		bits = bits * 10 + (range.ptr[i] - '0');
	if (range.len && !memchr(first.ptr, ':', first.len))
		bits += IPV4_OFFSET * 8L;
	for (long i = 0; i < MIN(bits, 128); i++)
		if ((address->ip.s6_addr[i / 8] ^ start.ip.s6_addr[i / 8]) &
		    (0x80 >> i % 8))
			return false;
	return true;
}

bool address_is_public(const struct address *address)
{
	for (size_t i = 0; i < COUNT(translated_ranges); i++) {
		struct address inner = of_ipv4(address->ip.s6_addr +
					       translated_ranges[i].offset);

		if (address_in_range(address,
				     str_of(translated_ranges[i].range)))
			return address_is_public(&inner);
	}
	for (size_t i = 0; i < COUNT(special_ranges); i++)
		if (address_in_range(address, str_of(special_ranges[i])))
			return false;
	return is_ipv4(address) || address_in_range(address, STR("2000::/3"));
}

void address_format(const struct address *address, struct buf *out)
{
	char text[INET6_ADDRSTRLEN];

	if (is_ipv4(address))
		inet_ntop(AF_INET, address->ip.s6_addr + IPV4_OFFSET, text,
			  sizeof(text));
	else
		inet_ntop(AF_INET6, &address->ip, text, sizeof(text));
	buf_printf(out, is_ipv4(address) ? "%s" : "[%s]", text);
}
