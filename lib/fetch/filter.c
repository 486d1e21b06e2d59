#include "fetch/filter.h"

#include <libxml/xmlversion.h>
#include <signal.h>
#include <stdatomic.h>

#include "core/output.h"
#include "core/pool.h"
#include "core/stream.h"

static source_taker *take_source;
static struct stream *stream;

/* Work that a rerun could do, with the first cause of each kind. */
static struct unfinished {
	const char *what;
	atomic_size_t pairs;
	char *cause;
} no_network = {"without a network"}, not_cached = {"without a page"},
  no_archive = {"without an answer from the archive"};

static sigset_t status_signal;
static atomic_bool stopping;

static void count(struct unfinished *kind, struct str cause)
{
	if (kind->pairs++ == 0)
		kind->cause = str_dup(cause);
}

void fetch_filter_count(enum link_state state, struct str detail)
{
	if (state == STATE_NO_NETWORK || state == STATE_NOT_CACHED)
		count(state == STATE_NO_NETWORK ? &no_network : &not_cached,
		      detail.len ? detail : str_of(state_meaning(state)));
}

static void report(struct unfinished *kind)
{
	if (kind->pairs)
		diag_fail("%zu %s left %s: %s", (size_t)kind->pairs,
			  kind->pairs == 1 ? "record" : "records", kind->what,
			  kind->cause);
}

static void on_source(void *context, struct source *source)
{
	const struct source *copy = source->archived;

	if (take_source(context, source)) {
		fetch_filter_count(source->page.state,
				   str_of(source->page.detail));
		if (copy && !copy->captured && !source_is_lasting(copy))
			count(&no_archive, str_of(copy->page.detail));
	}
	stream_await_writer(stream);
	stream_finish(stream, context);
}

static void take(struct record *record, source_wanted *wants)
{
	if (!record_is(record, "pair") || !wants(record) ||
	    !record_expect(record, "url", JV_KIND_STRING)) {
		stream_finish(stream, record);
		return;
	}
	struct str url = str_trim(record_string(record, "url"));

	if (url.len) {
		fetcher_get(url, on_source, record);
	} else {
		struct source *none = source_new(STATE_NO_URL, NULL);

		on_source(record, none);
		source_free(none);
	}
}

static void *give_status(void *unused)
{
	for (int number; !sigwait(&status_signal, &number) && !stopping;)
		fetcher_name_pending();
	return unused;
}

int fetch_filter_run(source_wanted *wants, source_taker *takes,
		     char *const *files)
{
	sigaddset(&status_signal, SIGUSR1);
	pthread_sigmask(SIG_BLOCK, &status_signal, NULL);
	take_source = takes;
	fetcher_open();
	pthread_t status_thread = thread_start(give_status, NULL);

	stream = stream_open(files);
	for (struct record *record; (record = stream_next(stream));)
		take(record, wants);
	stream_close(stream);

	stopping = true;
	pthread_kill(status_thread, SIGUSR1);
	pthread_join(status_thread, NULL);
	fetcher_close();
	report(&no_network);
	report(&not_cached);
	report(&no_archive);
	return output_close();
}

void fetch_filter_libraries(struct buf *out)
{
	http_libraries(out);
	buf_puts(out, "libxml2/" LIBXML_DOTTED_VERSION "\n");
}
