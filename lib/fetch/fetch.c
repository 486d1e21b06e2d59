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

static struct pool *workers;
static struct http *http;

/* Guards this group, and the targets. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t all_done = PTHREAD_COND_INITIALIZER;
static size_t unfinished;
static void *targets; /* for tsearch(3) */
static TAILQ_HEAD(, target) pending = TAILQ_HEAD_INITIALIZER(pending);
/* The cache has no passing failure, so no page may crowd those out. */
static struct store lasting = {TAILQ_HEAD_INITIALIZER(lasting.targets)};
static struct store passing = {TAILQ_HEAD_INITIALIZER(passing.targets)};

static int by_key(const void *left, const void *right)
{
	const struct target *a = left, *b = right;

	return strcmp(a->key, b->key);
}

static void target_free(struct target *target)
{
	free(target->key);
	free(target);
}

static void forget(struct target *target)
{
	source_free(target->source);
	target->source = NULL;
	if (!target->is_queued) {
		tdelete(target, &targets, by_key);
		target_free(target);
	}
}

static struct store *store_of(const struct target *target)
{
	return source_is_lasting(target->source) ? &lasting : &passing;
}

static void take_out(struct store *store, struct target *target)
{
	TAILQ_REMOVE(&store->targets, target, link);
	store->bytes -= source_weight(target->source);
}

static void shrink(struct store *store, size_t max_bytes)
{
	struct target *oldest = TAILQ_FIRST(&store->targets), *next;

	for (; oldest && store->bytes > max_bytes; oldest = next) {
		next = TAILQ_NEXT(oldest, link);
		take_out(store, oldest);
		forget(oldest);
	}
}

/* The newest stays whatever its size, since its next claim is likely near. */
static void put_away(struct store *store, struct target *target)
{
	store->bytes += source_weight(target->source);
	shrink(store, STORE_BYTES);
	TAILQ_INSERT_TAIL(&store->targets, target, link);
}

static void attend(void *argument);

static void queue(struct target *target)
{
	if (!target->is_queued)
		pool_submit(workers, attend, target);
	target->is_queued = true;
}

/* Under the lock, which it lets go of while a waiter has the source. */
static void serve_waiters(struct target *target)
{
	struct waiter *waiter;

	for (size_t n = 1; (waiter = STAILQ_FIRST(&target->waiters)); n++) {
		STAILQ_REMOVE_HEAD(&target->waiters, link);
		if (n % WAITERS_PER_WORKER == 0)
			queue(target);
		pthread_mutex_unlock(&lock);
		waiter->done(waiter->context, target->source);
		free(waiter);
		pthread_mutex_lock(&lock);
		if (--unfinished == 0)
			pthread_cond_signal(&all_done);
	}
	if (--target->attendants == 0)
		put_away(store_of(target), target);
}

static void publish(struct target *target)
{
	pthread_mutex_lock(&lock);
	TAILQ_REMOVE(&pending, target, link);
	serve_waiters(target);
	pthread_mutex_unlock(&lock);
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
	char *key = url_key(str_of(target->source->page.full_text_url));
	struct source *work = supplied_get(key);

	if (work)
		on_full_text(target, work);
	else if (target->source->via == VIA_SOURCES ||
		 strcmp(key, target->key) == 0)
		publish(target);
	else
		visit_start(key, on_full_text, target);
	free(key);
}

static void on_page(void *context, struct source *source)
{
	struct target *target = context;

	target->source = source;
	if (fetch_options.archive && archive_may_help(source->page.state))
		archive_find(target->key, on_copy, target);
	else if (source->page.full_text_url && !fetch_options.cited_page_only)
		get_full_text(target);
	else
		publish(target);
}

/* Until now the source could be forgotten, so a long queue holds no text. */
static void attend(void *argument)
{
	struct target *target = argument;

	pthread_mutex_lock(&lock);
	bool is_missing = !target->source && !STAILQ_EMPTY(&target->waiters);

	target->is_queued = false;
	if (is_missing) {
		target->attendants++;
		target->began = clock_seconds();
		TAILQ_INSERT_TAIL(&pending, target, link);
	} else if (target->source) {
		if (target->attendants++ == 0)
			take_out(store_of(target), target);
		serve_waiters(target);
	} else {
		forget(target);
	}
	pthread_mutex_unlock(&lock);
	if (!is_missing)
		return;
	struct source *source = supplied_get(target->key);

	if (source)
		on_page(target, source);
	else
		visit_start(target->key, on_page, target);
}

void fetcher_get(struct str url, fetch_done *done, void *context)
{
	struct waiter *waiter = xcalloc(1, sizeof(*waiter));
	struct target *fresh = xcalloc(1, sizeof(*fresh));

	*waiter = (struct waiter){done, context};
	*fresh = (struct target){url_key(url)};
	STAILQ_INIT(&fresh->waiters);
	pthread_mutex_lock(&lock);
	struct target **found = tsearch(fresh, &targets, by_key);

	if (!found)
		diag_die("out of memory");
	if (*found != fresh)
		target_free(fresh);
	STAILQ_INSERT_TAIL(&(*found)->waiters, waiter, link);
	unfinished++;
	if (!(*found)->attendants)
		queue(*found);
	pthread_mutex_unlock(&lock);
}

void fetcher_name_pending(void)
{
	const struct target *target;
	size_t count = 0;

	pthread_mutex_lock(&lock);
	TAILQ_FOREACH(target, &pending, link)
		if (count++ < MAX_NAMED)
			diag_note("pending for %.0f s: %s",
				  clock_seconds() - target->began, target->key);
	pthread_mutex_unlock(&lock);
	diag_note("links pending: %zu", count);
}

void fetcher_open(void)
{
	const char *witness = fetch_options.witness;
	struct http_settings settings = {
		.user_agent = fetch_options.user_agent,
		.per_host = (size_t)fetch_options.per_host,
		.paced = true,
		.witness = strcmp(witness, "none") != 0 ? witness : NULL,
	};

	fetch_options_check();
	/* Or else each thread would have a heap, and keep its largest page. */
	mallopt(M_ARENA_MAX, (int)pool_cores() + 2);
	mallopt(M_MMAP_THRESHOLD, 2 << 20);
	mallopt(M_TRIM_THRESHOLD, 4 << 20);
	for (size_t i = 0; i < fetch_options.sources.len; i++)
		supplied_add(fetch_options.sources.at[i]);
	/* One more than the cores, for a worker may be waiting on a child. */
	workers = pool_new(pool_cores() + 1);
	http = fetch_options.offline ? NULL : http_open(&settings);
	visits_open(workers, http);
	archive_open(http);
}

void fetcher_close(void)
{
	pthread_mutex_lock(&lock);
	while (unfinished)
		pthread_cond_wait(&all_done, &lock);
	pthread_mutex_unlock(&lock);

	archive_close();
	visits_close();
	if (http)
		http_close(http);
	pool_free(workers);
	shrink(&lasting, 0);
	shrink(&passing, 0);
}
