/*
 * libcurl would choose a proxy unasked, but would not tell us that it had, and
 * both the address policy and the blame for a failure depend on that.
 */
#include "net/address.h"
#include "net/url.h"

static const char *first_set(const char *name, const char *other_name)
{
	const char *value = getenv(name);

	if (!(value && *value) && other_name)
		value = getenv(other_name);
	return value && *value ? value : NULL;
}

static bool is_in_domain(struct str host, struct str domain)
{
	host.len -= str_ends(host, ".");
	domain = str_from(domain, str_starts(domain, "."));
	domain.len -= str_ends(domain, ".");
	size_t start = host.len - domain.len;

	return domain.len && str_equal_nocase(str_from(host, start), domain) &&
	       (start == 0 || str_at(host, start - 1) == '.');
}

static bool is_exempt(const char *host)
{
	struct str list = str_of(first_set("no_proxy", "NO_PROXY"));
	struct address address;
	bool literal = address_of_host(host, &address);

	while (list.len) {
		struct str entry = str_trim(str_cut(&list, ','));

		if (str_is(entry, "*") || is_in_domain(str_of(host), entry) ||
		    (literal && address_in_range(&address, entry)))
			return true;
	}
	return false;
}

const char *proxy_for(const struct url *url)
{
	/* Under CGI a client can set HTTP_PROXY, so no one reads that. */
	const char *proxy = url->secure
				    ? first_set("https_proxy", "HTTPS_PROXY")
				    : first_set("http_proxy", NULL);

	if (!proxy)
		proxy = first_set("all_proxy", "ALL_PROXY");
	return proxy && !is_exempt(url->host) ? proxy : NULL;
}
