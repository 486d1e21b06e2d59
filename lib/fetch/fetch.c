#include "fetch/fetch.h"

#include <sys/queue.h>

#include "core/clock.h"
#include "core/intern.h"
#include "fetch/archive.h"
#include "fetch/supplied.h"
#include "fetch/visit.h"
#include "net/url.h"

/* Text held for later claims. Its index takes a few times as much again. */
#define IDLE_BYTES ((size_t)16 << 20)
#define SOURCE_OVERHEAD 1024
/* Past this many, a page's claims are shared among the workers. */
#define WAITERS_PER_WORKER 32
#define MAX_NAMED 20

struct waiter {
	struct entry *entry;
	fetch_done *done;
	void *context;
	STAILQ_ENTRY(waiter) link;
};

STAILQ_HEAD(waiters, waiter);

/* A distinct URL. It is pending, in use, idle, or else forgotten. */
struct entry {
	struct fetcher *fetcher;
	size_t number;
	char *key;
	double began;
	struct source *source;
	bool is_ready;
	size_t users;
	struct waiters waiters;
	TAILQ_ENTRY(entry) link;
};

struct fetcher {
	struct pool *workers;
	struct http *http;
	struct supplied *supplied;
	struct visitor visitor;
	struct archive *archive;

	pthread_mutex_t lock;
	pthread_cond_t all_done;
	size_t unfinished;
	struct intern keys;
	VEC(struct entry *) entries;	   /* NULL where forgotten */
	TAILQ_HEAD(, entry) pending, idle; /* oldest first */
	size_t idle_bytes;
};

static void entry_free(struct entry *entry)
{
	if (entry) {
		source_free(entry->source);
		free(entry->key);
	}
	free(entry);
}

/* A passing failure is not in the cache, so it is never forgotten. */
static bool may_be_forgotten(const struct entry *entry)
{
	return entry->is_ready && !entry->users &&
	       source_is_lasting(entry->source);
}

static size_t weight(const struct entry *entry)
{
	const struct source *copy = entry->source->archived;

	return SOURCE_OVERHEAD + entry->source->page.text.len +
	       (copy ? copy->page.text.len : 0);
}

/* The newest stays whatever its size, since its next claim is likely near. */
static void set_idle(struct fetcher *fetcher, struct entry *entry)
{
	struct entry *oldest;

	fetcher->idle_bytes += weight(entry);
	while (fetcher->idle_bytes > IDLE_BYTES &&
	       (oldest = TAILQ_FIRST(&fetcher->idle))) {
		TAILQ_REMOVE(&fetcher->idle, oldest, link);
		fetcher->idle_bytes -= weight(oldest);
		fetcher->entries.at[oldest->number] = NULL;
		entry_free(oldest);
	}
	TAILQ_INSERT_TAIL(&fetcher->idle, entry, link);
}

static void deliver(void *argument)
{
	struct waiter *waiter = argument;
	struct entry *entry = waiter->entry;
	struct fetcher *fetcher = entry->fetcher;

	waiter->done(waiter->context, entry->source);
	free(waiter);
	pthread_mutex_lock(&fetcher->lock);
	entry->users--;
	if (may_be_forgotten(entry))
		set_idle(fetcher, entry);
	if (--fetcher->unfinished == 0)
		pthread_cond_signal(&fetcher->all_done);
	pthread_mutex_unlock(&fetcher->lock);
}

static void publish(struct entry *entry)
{
	struct fetcher *fetcher = entry->fetcher;
	struct waiters waiters = STAILQ_HEAD_INITIALIZER(waiters);
	struct waiter *waiter;

	pthread_mutex_lock(&fetcher->lock);
	entry->is_ready = true;
	TAILQ_REMOVE(&fetcher->pending, entry, link);
	STAILQ_CONCAT(&waiters, &entry->waiters);
	pthread_mutex_unlock(&fetcher->lock);

	for (size_t i = 0; (waiter = STAILQ_FIRST(&waiters)); i++) {
		STAILQ_REMOVE_HEAD(&waiters, link);
		if (i < WAITERS_PER_WORKER)
			deliver(waiter);
		else
			pool_submit(fetcher->workers, deliver, waiter);
	}
}

static void on_copy(void *context, struct source *copy)
{
	struct entry *entry = context;

	entry->source->archived = copy;
	publish(entry);
}

static void on_full_text(void *context, struct source *work)
{
	struct entry *entry = context;

	source_add_full_text(entry->source, work);
	source_free(work);
	publish(entry);
}

/* Supplied pages come first, and a supplied page leads to no request. */
static void get_full_text(struct entry *entry)
{
	struct fetcher *fetcher = entry->fetcher;
	char *key = url_key(str_of(entry->source->page.full_text_url));
	struct source *work = supplied_get(fetcher->supplied, key);

	if (work)
		on_full_text(entry, work);
	else if (entry->source->via == VIA_SOURCES ||
		 strcmp(key, entry->key) == 0)
		publish(entry);
	else
		visit_start(&fetcher->visitor, key, on_full_text, entry);
	free(key);
}

static void on_page(void *context, struct source *source)
{
	struct entry *entry = context;

	entry->source = source;
	if (fetch_options.archive && archive_may_help(source->page.state))
		archive_find(entry->fetcher->archive, entry->key, on_copy,
			     entry);
	else if (source->page.full_text_url && !fetch_options.cited_page_only)
		get_full_text(entry);
	else
		publish(entry);
}

static void retrieve(void *argument)
{
	struct entry *entry = argument;
	struct fetcher *fetcher = entry->fetcher;
	struct source *source = supplied_get(fetcher->supplied, entry->key);

	if (source)
		on_page(entry, source);
	else
		visit_start(&fetcher->visitor, entry->key, on_page, entry);
}

/* Under the lock: finds a URL's entry, or starts to retrieve it. */
static struct entry *entry_of(struct fetcher *fetcher, struct str key)
{
	size_t number = intern_add(&fetcher->keys, key);

	if (number == fetcher->entries.len)
		vec_push(&fetcher->entries, NULL);
	struct entry *entry = fetcher->entries.at[number];

	if (!entry) {
		entry = fetcher->entries.at[number] =
			xcalloc(1, sizeof(*entry));
		entry->fetcher = fetcher;
		entry->number = number;
		entry->key = str_dup(key);
		entry->began = clock_seconds();
		STAILQ_INIT(&entry->waiters);
		TAILQ_INSERT_TAIL(&fetcher->pending, entry, link);
		pool_submit(fetcher->workers, retrieve, entry);
	} else if (may_be_forgotten(entry)) {
		TAILQ_REMOVE(&fetcher->idle, entry, link);
		fetcher->idle_bytes -= weight(entry);
	}
	return entry;
}

void fetcher_get(struct fetcher *fetcher, struct str url, fetch_done *done,
		 void *context)
{
	struct waiter *waiter = xcalloc(1, sizeof(*waiter));
	char *key = url_key(url);

	pthread_mutex_lock(&fetcher->lock);
	struct entry *entry = entry_of(fetcher, str_of(key));

	*waiter = (struct waiter){entry, done, context};
	entry->users++;
	fetcher->unfinished++;
	if (entry->is_ready)
		pool_submit(fetcher->workers, deliver, waiter);
	else
		STAILQ_INSERT_TAIL(&entry->waiters, waiter, link);
	pthread_mutex_unlock(&fetcher->lock);
	free(key);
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
	const struct entry *entry;
	size_t count = 0;

	pthread_mutex_lock(&fetcher->lock);
	TAILQ_FOREACH(entry, &fetcher->pending, link)
		if (count++ < MAX_NAMED)
			diag_note("pending for %.0f s: %s",
				  clock_seconds() - entry->began, entry->key);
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
	TAILQ_INIT(&fetcher->idle);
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
	for (size_t i = 0; i < fetcher->entries.len; i++)
		entry_free(fetcher->entries.at[i]);
	vec_release(&fetcher->entries);
	intern_release(&fetcher->keys);
	pthread_cond_destroy(&fetcher->all_done);
	pthread_mutex_destroy(&fetcher->lock);
	free(fetcher);
}
