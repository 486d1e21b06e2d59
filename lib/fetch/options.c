#include "fetch/options.h"

#include "net/http.h"
#include "net/url.h"

struct fetch_options fetch_options = {
	.max_age = 7,
	.max_bytes = HTTP_DEFAULT_MAX_BYTES,
	.per_host = 4,
	.retries = 2,
	.timeout = 30,
	.user_agent = "Mozilla/5.0 (compatible; cite-tools/" CITE_VERSION
		      "; citation checker)",
	.witness = "example.com",
};

const struct option_spec fetch_option_table[] = {
	{"allow-private", NULL, "fetch from private and loopback addresses too",
	 .flag = &fetch_options.allow_private},
	{"archive", NULL, "ask the Wayback Machine about dead links",
	 .flag = &fetch_options.archive},
	{"archive-url", "URL", "use this server in its place",
	 .text = &fetch_options.archive_url},
	{"cache", "DIR", "keep pages here (default: ~/.cache/cite-tools)",
	 .text = &fetch_options.cache},
	{"max-age", "DAYS", "fetch again what is older (default: 7)",
	 .real = &fetch_options.max_age, .max = 1e6},
	{"max-bytes", "N", "read no more of a page (default: 32 MiB)",
	 .integer = &fetch_options.max_bytes, .min = 1024, .max = 1 << 28},
	{"offline", NULL, "use only --sources and the cache, of any age",
	 .flag = &fetch_options.offline},
	{"per-host", "N", "requests to one host at once (default: 4)",
	 .integer = &fetch_options.per_host, .min = 1, .max = 256},
	{"render", "auto|never|always",
	 "run scripts in Chromium (default: auto, where a page needs it)",
	 .choice = &fetch_options.render},
	{"retries", "N", "after a failure that may pass (default: 2)",
	 .integer = &fetch_options.retries, .max = 100},
	{"sources", "FILE",
	 "take pages from these records of url and file or text; repeatable",
	 .list = &fetch_options.sources},
	{"timeout", "SECONDS",
	 "for one link, with its redirects and retries (default: 30)",
	 .real = &fetch_options.timeout, .min = 0.001, .max = 86400},
	{"user-agent", "TEXT", "introduce ourselves with this",
	 .text = &fetch_options.user_agent},
	{"witness", "HOST|none",
	 "when no host answers, try this one to learn whether the network is "
	 "down (default: example.com)",
	 .text = &fetch_options.witness},
	{0},
};

static void check_url(const char *option, const char *prefix, const char *value)
{
	char *text = xasprintf("%s%s", prefix, value);
	struct url url;
	const char *why;

	if (url_parse(&url, NULL, str_of(text), &why) != STATE_OK)
		diag_usage("invalid %s '%s': %s", option, value, why);
	url_release(&url);
	free(text);
}

void fetch_options_check(void)
{
	if (strpbrk(fetch_options.user_agent, "\r\n"))
		diag_usage("invalid --user-agent: expected one line");
	if (strchr(fetch_options.witness, '/'))
		diag_usage("invalid --witness '%s': expected a host, not a URL",
			   fetch_options.witness);
	check_url("--witness", "http://", fetch_options.witness);
	if (fetch_options.archive_url)
		check_url("--archive-url", "", fetch_options.archive_url);
}
