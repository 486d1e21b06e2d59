#include "page/route.h"

#include "net/url.h"
#include "page/signs.h"
#include "text/pattern.h"

struct route_parts route_split(struct str url)
{
	struct route_parts parts = {.fragment = url};

	parts.query = str_cut(&parts.fragment, '#');
	parts.place = str_cut(&parts.query, '?');

	size_t scheme = str_find(parts.place, STR("://"));
	struct str rest =
		str_from(parts.place, scheme == NOT_FOUND ? 0 : scheme + 3);

	parts.path = str_from(rest, str_find(rest, STR("/")));
	parts.host = str_slice(rest, str_starts(rest, "www.") ? 4 : 0,
			       rest.len - parts.path.len);
	return parts;
}

/* How many segments of the path name more than a language or the front page. */
static size_t depth_of(struct str path)
{
	static struct pattern segment = {
		"(?i)/(?!([a-z]{2}([-_][^/]{2})?|"
		"(index|default|home|homepage)(\\.[^/]*)?)?(/|$))"};
	struct match match = {0};
	size_t depth = 0;

	while (pattern_find(&segment, path, match.end, &match))
		depth++;
	return depth;
}

static bool is_home(struct route_parts parts)
{
	/* As "p=12" does, unlike a tracker or a note of where we came from. */
	static struct pattern names_item = {
		"(?i)(^|&)([pqsv]|page|title|article|post|doi|([^&=]*_)?id)(=|&"
		"|$)"};

	return !depth_of(parts.path) &&
	       !pattern_find(&names_item, parts.query, 0, NULL);
}

bool route_lost_path(const struct page_response *response)
{
	struct route_parts from = route_split(response->cited_url);
	struct route_parts to = route_split(response->url);

	if (!to.host.len || str_equal(response->url, response->cited_url) ||
	    !is_home(to) || !depth_of(from.path) ||
	    to.fragment.len > from.fragment.len)
		return false;
	/* Two letters that both end in are a topic, not a language. */
	if (to.path.len > 2 && to.path.len < from.path.len &&
	    to.path.len <= strlen("/ai/") &&
	    str_find(from.path, to.path) == from.path.len - to.path.len)
		return false;
	if (str_equal_nocase(from.host, to.host))
		return true;
	/* A short link, or a folder that became a site, may lead to one. */
	return depth_of(from.path) > 1 &&
	       str_find(from.query, STR("http")) == NOT_FOUND &&
	       !signs_in_address("redirector address", from.place);
}

bool route_led_to(const struct page_response *response, const char *list)
{
	return response->cited_url.len &&
	       !str_equal(response->url, response->cited_url) &&
	       signs_in_address(list, route_split(response->url).place) &&
	       !signs_in_address(list, route_split(response->cited_url).place);
}

char *route_resolve(struct str base, struct str reference)
{
	char *from = base.len ? str_dup(base) : NULL, *resolved = NULL;
	struct url url = {0};

	if (reference.len && url_parse(&url, from, reference, NULL) == STATE_OK)
		resolved = str_dup(str_of(url.text));
	url_release(&url);
	free(from);
	return resolved;
}

char *route_unwrap(struct str url)
{
	struct str query = route_split(url).query;
	struct buf target = {0};
	char *resolved = NULL;

	while (query.len && !resolved) {
		struct str value = str_cut(&query, '&');

		str_cut(&value, '=');
		if (!str_starts(value, "http"))
			continue;
		target.len = 0;
		url_unescape(&target, value);
		resolved = route_resolve(STR(""), buf_str(&target));
	}
	buf_release(&target);
	return resolved;
}

char *route_refresh(struct str base, const char *refresh, double *seconds)
{
	static struct pattern parts = {"(?i)^[\\d.]*[\\s;,]*(?:url\\s*=\\s*)?"
				       "(?|'([^']*)|\"([^\"]*)|(.*))"};
	struct match match;

	if (!pattern_find(&parts, str_of(refresh), 0, &match))
		return NULL;
	*seconds = strtod(refresh, NULL);
	return route_resolve(base, match.group[1]);
}
