#include "page/route.h"

#include "net/url.h"
#include "page/signs.h"
#include "text/wordlist.h"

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

static bool is_language(struct str segment)
{
	return ascii_is_alpha(str_at(segment, 0)) &&
	       ascii_is_alpha(str_at(segment, 1)) &&
	       (segment.len == 2 ||
		(segment.len == 5 && strchr("-_", segment.ptr[2])));
}

/* How many segments of the path name something more than the front page. */
static size_t depth_of(struct str path)
{
	size_t depth = 0;

	while (path.len) {
		struct str segment = str_cut(&path, '/');

		if (segment.len && !is_language(segment))
			depth += !wordlist_has("|index|default|home|homepage|",
					       str_cut(&segment, '.'));
	}
	return depth;
}

/* As "p=12" does, unlike a tracker or a note of where we came from. */
static bool names_item(struct str query)
{
	while (query.len) {
		struct str value = str_cut(&query, '&');
		struct str key = str_cut(&value, '=');

		if (wordlist_has("|p|q|s|v|page|title|article|post|doi|",
				 key) ||
		    str_is(key, "id") || str_ends(key, "_id"))
			return true;
	}
	return false;
}

bool route_is_home(struct str url)
{
	struct route_parts parts = route_split(url);

	return !depth_of(parts.path) && !names_item(parts.query);
}

bool route_lost_path(const struct page_response *response)
{
	struct route_parts from = route_split(response->cited_url);
	struct route_parts to = route_split(response->url);

	if (!to.host.len || !route_is_home(response->url) ||
	    !depth_of(from.path) || to.fragment.len > from.fragment.len)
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

static struct str skip_any(struct str text, const char *set)
{
	while (text.len && strchr(set, *text.ptr))
		text = str_from(text, 1);
	return text;
}

char *route_refresh(struct str base, struct str refresh, double *seconds)
{
	refresh = str_trim(refresh);
	for (*seconds = 0; ascii_is_digit(str_at(refresh, 0));
	     refresh = str_from(refresh, 1))
		*seconds = *seconds * 10 + (*refresh.ptr - '0');
	refresh = skip_any(skip_any(refresh, ".0123456789"), " \t;,");

	struct str value = str_trim(str_from(refresh, strlen("url")));

	if (str_starts_nocase(refresh, "url") && str_starts(value, "="))
		refresh = str_trim(str_from(value, 1));
	if (str_starts(refresh, "'") || str_starts(refresh, "\"")) {
		struct str quoted = str_from(refresh, 1);

		refresh = str_cut(&quoted, *refresh.ptr);
	}
	return route_resolve(base, refresh);
}
