#include "fetch/fetch.h"

#include <malloc.h>
#include <search.h>
#include <sys/queue.h>

#include "core/clock.h"
#include "fetch/archive.h"
#include "fetch/supplied.h"
#include "fetch/visit.h"
#include "net/url.h"

/* For sources that later claims may want, in each of the two stores. */
#define STORE_BYTES ((size_t)16 << 20)
/* After this many, another worker joins in on a page's claims. */
#define WAITERS_PER_WORKER 32
#define MAX_NAMED 20

struct waiter {
	fetch_done *done;
	void *context;
	STAILQ_ENTRY(waiter) link;
};

/* A distinct URL, for as long as it has waiters or a source. */
struct target {
	char *key;
	struct fetcher *fetcher;
	struct source *source;
	STAILQ_HEAD(, waiter) waiters;
	bool is_queued; /* for a worker to attend to */
	size_t attendants;
	double began;
	TAILQ_ENTRY(target) link; /* among those pending, or in a store */
};

/* Targets whose source is not in use, the longest unused first. */
struct store {
	TAILQ_HEAD(, target) targets;
	size_t bytes;
};

struct fetcher {
	struct pool *workers;
	struct http *http;
	struct supplied *supplied;
	struct visitor visitor;
	struct archive *archive;

	pthread_mutex_t lock; /* of this group, and of the targets */
	pthread_cond_t all_done;
	size_t unfinished;
	void *by_key; /* for tsearch(3) */
	TAILQ_HEAD(, target) pending;
	/* The cache has no passing failure, so no page may crowd those out. */
	struct store lasting, passing;
};

static int by_key(const void *left, const void *right)
{
	const struct target *a = left, *b = right;

	return strcmp(a->key, b->key);
}

static void target_free(void *argument)
{
	struct target *target = argument;

	source_free(target->source);
	free(target->key);
	free(target);
}

static void forget(struct target *target)
{
	source_free(target->source);
	target->source = NULL;
	if (!target->is_queued) {
		tdelete(target, &target->fetcher->by_key, by_key);
		target_free(target);
	}
}

static struct store *store_of(const struct target *target)
{
	return source_is_lasting(target->source) ? &target->fetcher->lasting
						 : &target->fetcher->passing;
}

static void take_out(struct store *store, struct target *target)
{
	TAILQ_REMOVE(&store->targets, target, link);
	store->bytes -= source_weight(target->source);
}

/* The newest stays whatever its size, since its next claim is likely near. */
static void put_away(struct store *store, struct target *target)
{
	struct target *oldest = TAILQ_FIRST(&store->targets), *next;

	store->bytes += source_weight(target->source);
	for (; oldest && store->bytes > STORE_BYTES; oldest = next) {
		next = TAILQ_NEXT(oldest, link);
		take_out(store, oldest);
		forget(oldest);
	}
	TAILQ_INSERT_TAIL(&store->targets, target, link);
}

static void attend(void *argument);

static void queue(struct target *target)
{
	if (!target->is_queued)
		pool_submit(target->fetcher->workers, attend, target);
	target->is_queued = true;
}

/* Under the lock, which it lets go of while a waiter has the source. */
static void serve_waiters(struct target *target)
{
	struct fetcher *fetcher = target->fetcher;
	struct waiter *waiter;

	for (size_t n = 1; (waiter = STAILQ_FIRST(&target->waiters)); n++) {
		STAILQ_REMOVE_HEAD(&target->waiters, link);
		if (n % WAITERS_PER_WORKER == 0)
			queue(target);
		pthread_mutex_unlock(&fetcher->lock);
		waiter->done(waiter->context, target->source);
		free(waiter);
		pthread_mutex_lock(&fetcher->lock);
		if (--fetcher->unfinished == 0)
			pthread_cond_signal(&fetcher->all_done);
	}
	if (--target->attendants == 0)
		put_away(store_of(target), target);
}

static void publish(struct target *target)
{
	struct fetcher *fetcher = target->fetcher;

	pthread_mutex_lock(&fetcher->lock);
	TAILQ_REMOVE(&fetcher->pending, target, link);
	serve_waiters(target);
	pthread_mutex_unlock(&fetcher->lock);
}

static void on_copy(void *context, struct source *copy)
{
	struct target *target = context;

	target->source->archived = copy;
	publish(target);
}

static void on_full_text(void *context, struct source *work)
{
	struct target *target = context;

	source_add_full_text(target->source, work);
	source_free(work);
	publish(target);
}

/* Supplied pages come first, and a supplied page leads to no request. */
static void get_full_text(struct target *target)
{
	struct fetcher *fetcher = target->fetcher;
	char *key = url_key(str_of(target->source->page.full_text_url));
	struct source *work = supplied_get(fetcher->supplied, key);

	if (work)
		on_full_text(target, work);
	else if (target->source->via == VIA_SOURCES ||
		 strcmp(key, target->key) == 0)
		publish(target);
	else
		visit_start(&fetcher->visitor, key, on_full_text, target);
	free(key);
}

static void on_page(void *context, struct source *source)
{
	struct target *target = context;

	target->source = source;
	if (fetch_options.archive && archive_may_help(source->page.state))
		archive_find(target->fetcher->archive, target->key, on_copy,
			     target);
	else if (source->page.full_text_url && !fetch_options.cited_page_only)
		get_full_text(target);
	else
		publish(target);
}

static void retrieve(struct target *target)
{
	struct fetcher *fetcher = target->fetcher;
	struct source *source = supplied_get(fetcher->supplied, target->key);

	if (source)
		on_page(target, source);
	else
		visit_start(&fetcher->visitor, target->key, on_page, target);
}

/* Until now the source could be forgotten, so a long queue holds no text. */
static void attend(void *argument)
{
	struct target *target = argument;
	struct fetcher *fetcher = target->fetcher;

	pthread_mutex_lock(&fetcher->lock);
	bool is_missing = !target->source && !STAILQ_EMPTY(&target->waiters);

	target->is_queued = false;
	if (is_missing) {
		target->attendants++;
		target->began = clock_seconds();
		TAILQ_INSERT_TAIL(&fetcher->pending, target, link);
	} else if (target->source) {
		if (target->attendants++ == 0)
			take_out(store_of(target), target);
		serve_waiters(target);
	} else {
		forget(target);
	}
	pthread_mutex_unlock(&fetcher->lock);
	if (is_missing)
		retrieve(target);
}

void fetcher_get(struct fetcher *fetcher, struct str url, fetch_done *done,
		 void *context)
{
	struct waiter *waiter = xcalloc(1, sizeof(*waiter));
	struct target *fresh = xcalloc(1, sizeof(*fresh));

	*waiter = (struct waiter){done, context};
	*fresh = (struct target){url_key(url), fetcher};
	STAILQ_INIT(&fresh->waiters);
	pthread_mutex_lock(&fetcher->lock);
	struct target **found = tsearch(fresh, &fetcher->by_key, by_key);

	if (!found)
		diag_die("out of memory");
	if (*found != fresh)
		target_free(fresh);
	STAILQ_INSERT_TAIL(&(*found)->waiters, waiter, link);
	fetcher->unfinished++;
	if (!(*found)->attendants)
		queue(*found);
	pthread_mutex_unlock(&fetcher->lock);
}

bool fetcher_is_supplied(const struct fetcher *fetcher, struct str url)
{
	char *key = url_key(url);
	bool found = supplied_has(fetcher->supplied, key);

	free(key);
	return found;
}

void fetcher_name_pending(struct fetcher *fetcher)
{
	const struct target *target;
	size_t count = 0;

	pthread_mutex_lock(&fetcher->lock);
	TAILQ_FOREACH(target, &fetcher->pending, link)
		if (count++ < MAX_NAMED)
			diag_note("pending for %.0f s: %s",
				  clock_seconds() - target->began, target->key);
	pthread_mutex_unlock(&fetcher->lock);
	diag_note("links pending: %zu", count);
}

static struct http *open_http(void)
{
	const char *witness = fetch_options.witness;

	if (fetch_options.offline)
		return NULL;
	return http_open(&(struct http_settings){
		.user_agent = fetch_options.user_agent,
		.per_host = (size_t)fetch_options.per_host,
		.paced = true,
		.witness = strcmp(witness, "none") != 0 ? witness : NULL,
	});
}

struct fetcher *fetcher_open(void)
{
	struct fetcher *fetcher = xcalloc(1, sizeof(*fetcher));

	fetch_options_check();
	/* Or else each thread would have a heap, and keep its largest page. */
	mallopt(M_ARENA_MAX, (int)pool_cores() + 2);
	mallopt(M_MMAP_THRESHOLD, 2 << 20);
	mallopt(M_TRIM_THRESHOLD, 4 << 20);
	fetcher->supplied = supplied_open(fetch_options.sources.at,
					  fetch_options.sources.len);
	/* One more than the cores, for a worker may be waiting on a child. */
	fetcher->workers = pool_new(pool_cores() + 1);
	fetcher->http = open_http();
	visitor_init(&fetcher->visitor, fetcher->workers, fetcher->http);
	fetcher->archive = archive_open(fetcher->http);
	pthread_mutex_init(&fetcher->lock, NULL);
	pthread_cond_init(&fetcher->all_done, NULL);
	TAILQ_INIT(&fetcher->pending);
	TAILQ_INIT(&fetcher->lasting.targets);
	TAILQ_INIT(&fetcher->passing.targets);
	return fetcher;
}

void fetcher_close(struct fetcher *fetcher)
{
	pthread_mutex_lock(&fetcher->lock);
	while (fetcher->unfinished)
		pthread_cond_wait(&fetcher->all_done, &fetcher->lock);
	pthread_mutex_unlock(&fetcher->lock);

	archive_close(fetcher->archive);
	visitor_release(&fetcher->visitor);
	if (fetcher->http)
		http_close(fetcher->http);
	pool_free(fetcher->workers);
	supplied_close(fetcher->supplied);
	tdestroy(fetcher->by_key, target_free);
	pthread_cond_destroy(&fetcher->all_done);
	pthread_mutex_destroy(&fetcher->lock);
	free(fetcher);
}
