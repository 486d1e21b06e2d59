#include "fetch/visit.h"

#include <math.h>
#include <unistd.h>

#include "core/clock.h"
#include "fetch/browser.h"
#include "fetch/options.h"
#include "fetch/render.h"
#include "net/url.h"

#define ACCEPT "text/html,application/xhtml+xml,application/pdf,*/*;q=0.8"
#define MAX_TABS 4
#define CLAIM_POLL_SECONDS 0.05
/* How many timeouts we wait for another process, which may be suspended. */
#define CLAIM_PATIENCE 4

struct visit {
	char *url;
	struct digest key; /* of its entry */
	visit_done *done;
	void *context;

	double began, next_poll;
	bool claimed;
	double seconds_left;
	struct http_reply *reply; /* the latest */
	struct source *source;	  /* as read from it */
};

static struct pool *workers, *tabs, *waiting;
static struct http *http;
static struct cache *shelf;

void visits_open(struct pool *pool, struct http *client)
{
	workers = pool;
	http = client;
	tabs = pool_new(MIN(pool_cores() + 1, MAX_TABS));
	waiting = pool_new(1);
	shelf = shelf_open("pages");
}

void visits_close(void)
{
	pool_free(waiting);
	pool_free(tabs);
	browser_stop();
	cache_close(shelf);
}

static void finish(struct visit *visit, struct source *source)
{
	if (visit->claimed)
		cache_unclaim(shelf, &visit->key);
	visit->done(visit->context, source);
	free(visit->url);
	free(visit);
}

static void keep_and_finish(struct visit *visit)
{
	http_reply_free(visit->reply);
	shelf_put(shelf, visit->url, visit->source);
	finish(visit, visit->source);
}

static bool is_worth_reading(const struct http_reply *so_far)
{
	return !page_is_unreadable(buf_str(&so_far->headers),
				   buf_str(&so_far->body));
}

static void read_reply(void *argument);

static void on_reply(void *context, struct http_reply *reply)
{
	struct visit *visit = context;

	visit->reply = reply;
	visit->seconds_left -= reply->seconds;
	pool_submit(workers, read_reply, visit);
}

/* Asks for `url`, as the next hop if there has been a reply. */
static void request(struct visit *visit, const char *url)
{
	struct http_reply *before = visit->reply;
	struct source *stub = visit->source;
	struct http_request request = {
		.url = url,
		.accept = ACCEPT,
		.allow_private = fetch_options.allow_private,
		.after = before,
		.timeout = fmax(visit->seconds_left, 0.001),
		.retries = (int)fetch_options.retries,
		.max_bytes = (size_t)fetch_options.max_bytes,
		.is_wanted = is_worth_reading,
		.rationed = true,
	};

	http_start(http, &request, on_reply, visit);
	http_reply_free(before);
	source_free(stub);
}

/* A wall is never rendered, since its scripts are there to be solved. */
static bool wants_rendering(const struct source *source)
{
	const struct page *page = &source->page;
	bool is_html = page->media_type && strstr(page->media_type, "html");

	if (source->via != VIA_HTTP || fetch_options.render == RENDER_NEVER ||
	    fetch_options.offline)
		return false;
	return (page->state == STATE_NEEDS_JS ||
		(fetch_options.render == RENDER_ALWAYS && is_html &&
		 state_class(page->state) == LINK_LIVE)) &&
	       browser_is_usable();
}

/* What a page shows while its data is missing says nothing of the link. */
static void take_rendering(struct visit *visit, const struct rendering *result)
{
	struct source *shown =
		result->failure
			? NULL
			: source_of_reply(visit->reply, visit->url, true);
	const char *trouble = shown ? result->unloaded : result->failure;
	struct page *plain = &visit->source->page;

	if (shown && (!trouble || shown->page.state == STATE_OK ||
		      state_class(shown->page.state) == LINK_BLOCKED)) {
		source_free(visit->source);
		visit->source = shown;
		return;
	}
	source_free(shown);
	if (plain->state == STATE_NEEDS_JS) {
		page_set_state(plain, STATE_NEEDS_JS,
			       "the page needs scripts, and %s", trouble);
		plain->our_fault = true;
	}
}

static void render(void *argument)
{
	struct visit *visit = argument;
	struct rendering result =
		render_page(http, visit->reply, visit->seconds_left);

	visit->seconds_left -= result.seconds;
	if (result.redirect) {
		request(visit, result.redirect);
		free(result.redirect);
	} else {
		take_rendering(visit, &result);
		keep_and_finish(visit);
	}
}

static void read_reply(void *argument)
{
	struct visit *visit = argument;

	visit->source = source_of_reply(visit->reply, visit->url, false);
	if (visit->source->page.redirect)
		request(visit, visit->source->page.redirect);
	else if (wants_rendering(visit->source))
		pool_submit(tabs, render, visit);
	else
		keep_and_finish(visit);
}

static struct source *recall(const struct visit *visit)
{
	struct source *source = shelf_get(shelf, visit->url);

	if (!source)
		return NULL;
	bool barred = source->is_private && !fetch_options.allow_private;

	if (!barred && !wants_rendering(source))
		return source;
	source_free(source);
	if (!fetch_options.offline)
		return NULL;
	return source_new(STATE_NOT_ALLOWED,
			  "the cached page may be from a private address; "
			  "--allow-private would read it");
}

static void begin(void *argument);

static void poll_claim(void *argument)
{
	struct visit *visit = argument;

	usleep((useconds_t)(fmax(visit->next_poll - clock_seconds(), 0) * 1e6));
	pool_submit(workers, begin, visit);
}

static void begin(void *argument)
{
	struct visit *visit = argument;
	struct source *source = recall(visit);
	double now = clock_seconds();

	if (!source && fetch_options.offline)
		source = source_new(STATE_NOT_CACHED, NULL);
	if (!source) {
		visit->claimed = cache_claim(shelf, &visit->key);
		/* Its last holder may have finished since we looked. */
		source = visit->claimed ? recall(visit) : NULL;
	}
	if (source) {
		finish(visit, source);
	} else if (visit->claimed ||
		   now - visit->began >
			   CLAIM_PATIENCE * fetch_options.timeout) {
		request(visit, visit->url);
	} else {
		visit->next_poll =
			now +
			fmin(CLAIM_POLL_SECONDS + (now - visit->began) / 8, 1);
		pool_submit(waiting, poll_claim, visit);
	}
}

void visit_start(const char *url, visit_done *done, void *context)
{
	struct url parsed;
	const char *why;
	enum link_state state = url_parse(&parsed, NULL, str_of(url), &why);

	url_release(&parsed);
	if (state != STATE_OK) {
		done(context, source_new(state, why));
		return;
	}
	struct visit *visit = xcalloc(1, sizeof(*visit));

	*visit = (struct visit){
		.url = str_dup(str_of(url)),
		.key = digest_of(str_of(url)),
		.done = done,
		.context = context,
		.began = clock_seconds(),
		.seconds_left = fetch_options.timeout,
	};
	begin(visit);
}
