#include "fetch/archive.h"

#include <math.h>

#include "core/clock.h"
#include "core/json.h"
#include "fetch/options.h"
#include "fetch/shelf.h"
#include "net/url.h"

#define WAYBACK "https://web.archive.org"
/* The Archive asks for 24 searches a minute, and a minute's rest after 429. */
#define SEARCH_INTERVAL 2.5
#define REST_SECONDS 60.0
#define LOOKUPS_AT_ONCE 4
#define TIMESTAMP_DIGITS 14

struct search {
	char *url;
	visit_done *done;
	void *context;
	double seconds_left;
};

static struct http *http;
static struct cache *shelf;
static struct pool *pool;
static struct str base;
static _Atomic double resting_until;

void archive_open(struct http *client)
{
	const char *own = fetch_options.archive_url;

	base = str_of(own ? own : WAYBACK);
	base.len -= str_ends(base, "/");
	http = client;
	shelf = shelf_open("archive");
	pool = pool_new(LOOKUPS_AT_ONCE);
}

void archive_close(void)
{
	pool_free(pool);
	cache_close(shelf);
}

static struct http_reply *ask(struct search *search, const char *url,
			      double not_before)
{
	struct http_request request = {
		.url = url,
		.allow_private = fetch_options.archive_url != NULL,
		.not_before = not_before,
		.timeout = fmax(search->seconds_left, 0.001),
		.max_bytes = (size_t)fetch_options.max_bytes,
	};
	struct http_reply *reply = http_perform(http, &request);

	search->seconds_left -= reply->seconds;
	if (reply->status == 429 && !http_header(reply, "Memento-Datetime").ptr)
		resting_until = clock_seconds() + REST_SECONDS;
	return reply;
}

/* When the next search may start. */
static double take_turn(void)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static double next_search;

	pthread_mutex_lock(&lock);
	double turn = fmax(clock_seconds(), next_search);

	next_search = turn + SEARCH_INTERVAL;
	pthread_mutex_unlock(&lock);
	return turn;
}

/* Lists the first good capture of each year, oldest first. */
static struct http_reply *ask_for_captures(struct search *search)
{
	double turn = fetch_options.archive_url ? 0 : take_turn();
	struct buf url = {0};

	buf_printf(&url, "%.*s/cdx/search/cdx?url=", STR_ARG(base));
	url_escape(&url, str_of(search->url));
	buf_puts(&url, "&matchType=exact&output=json&fl=timestamp"
		       "&filter=statuscode:200&collapse=timestamp:4");
	struct http_reply *reply = ask(search, buf_cstr(&url), turn);

	buf_release(&url);
	return reply;
}

static struct source *lookup_failed(const struct http_reply *reply)
{
	struct source *copy = source_new(STATE_FORBIDDEN,
					 "the archive withholds this address");

	if (reply->state != STATE_OK)
		page_set_state(&copy->page, STATE_SERVER_ERROR,
			       "the look-up failed: %s", reply->detail);
	else if (str_find(buf_str(&reply->body),
			  STR("AccessControlException")) == NOT_FOUND)
		page_set_state(
			&copy->page, STATE_SERVER_ERROR,
			"the look-up failed: status %d, and no list of copies",
			reply->status);
	return copy;
}

/* Row 0 names the columns. Empty where a row holds no timestamp. */
static struct str timestamp_in(jv rows, size_t row)
{
	struct str stamp = json_string_at(json_item(rows, row), "0");
	bool valid = stamp.len == TIMESTAMP_DIGITS &&
		     strspn(stamp.ptr, "0123456789") == TIMESTAMP_DIGITS;

	return valid ? stamp : (struct str){0};
}

static struct source *read_capture(struct search *search, struct str stamp)
{
	char *raw = xasprintf("%.*s/web/%sid_/%s", STR_ARG(base), stamp.ptr,
			      search->url);
	struct http_reply *reply = ask(search, raw, 0);
	struct source *copy;

	free(raw);
	if (reply->state == STATE_OK &&
	    http_header(reply, "Memento-Datetime").ptr) {
		/* It is read as the page that it was, at its own address. */
		free(reply->url);
		reply->url = str_dup(str_of(search->url));
		copy = source_of_reply(reply, search->url, false);
	} else {
		copy = source_new(STATE_NO_TEXT,
				  "a copy is listed, but could not be read");
		copy->page.our_fault = true;
	}
	http_reply_free(reply);
	free(copy->final_url);
	copy->final_url = xasprintf("%.*s/web/%s/%s", STR_ARG(base), stamp.ptr,
				    search->url);
	copy->captured = xasprintf("%.4s-%.2s-%.2s", stamp.ptr, stamp.ptr + 4,
				   stamp.ptr + 6);
	return copy;
}

/* A page that died with status 200 was captured dead too, so look back. */
static struct source *read_best_capture(struct search *search, jv rows)
{
	size_t row = json_length(rows) - 1;

	for (;; row /= 2) {
		struct str stamp = timestamp_in(rows, row);

		if (!stamp.len)
			return source_new(STATE_UNCONFIRMED,
					  "the copies that we tried are of a "
					  "wall or an error, not of the page");
		struct source *copy = read_capture(search, stamp);

		if (state_class(copy->page.state) == LINK_LIVE ||
		    copy->page.text.len)
			return copy;
		source_free(copy);
	}
}

static struct source *look_up(struct search *search)
{
	if (clock_seconds() < resting_until)
		return source_new(STATE_RATE_LIMITED,
				  "the archive has asked for a rest");
	struct http_reply *reply = ask_for_captures(search);
	jv rows = json_parse(buf_str(&reply->body));
	size_t count = json_length(rows);
	struct source *copy;

	if (reply->state != STATE_OK || reply->status != 200 ||
	    jv_get_kind(rows) != JV_KIND_ARRAY ||
	    (count > 1 && !timestamp_in(rows, count - 1).len))
		copy = lookup_failed(reply);
	else if (count <= 1)
		copy = source_new(STATE_NOT_FOUND,
				  "the archive has no copy, which does not "
				  "prove that the page never existed");
	else
		copy = read_best_capture(search, rows);
	jv_free(rows);
	http_reply_free(reply);
	copy->via = VIA_ARCHIVE;
	copy->fetched_at = source_clock();
	return copy;
}

static void find(void *argument)
{
	struct search *search = argument;
	struct source *copy = shelf_get(shelf, search->url);

	if (!copy && !http)
		copy = source_new(STATE_NOT_CACHED,
				  "the look-up is not in the cache");
	if (!copy) {
		copy = look_up(search);
		shelf_put(shelf, search->url, copy);
	}
	search->done(search->context, copy);
	free(search->url);
	free(search);
}

void archive_find(const char *url, visit_done *done, void *context)
{
	struct search *search = xcalloc(1, sizeof(*search));

	*search = (struct search){str_dup(str_of(url)), done, context,
				  fetch_options.timeout};
	pool_submit(pool, find, search);
}
