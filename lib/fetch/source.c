#include "fetch/source.h"

#include "core/intern.h"
#include "fetch/options.h"

#define OVERHEAD_BYTES 1024
/* An index takes about eight times the size of its text. */
#define INDEXED_WEIGHT 9

const char *const via_names[VIA_COUNT] = {
	[VIA_HTTP] = "http",
	[VIA_CHROMIUM] = "chromium",
	[VIA_SOURCES] = "sources",
	[VIA_ARCHIVE] = "archive",
};

struct source *source_new(enum link_state state, const char *cause)
{
	struct source *source = xcalloc(1, sizeof(*source));

	source->page.state = state;
	source->page.detail = cause ? str_dup(str_of(cause)) : NULL;
	pthread_mutex_init(&source->indexing, NULL);
	return source;
}

void source_read(struct source *source, struct page_response response)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static struct intern named;

	response.status = source->status;
	response.seconds = fetch_options.timeout;
	page_read(&response, &source->page);
	if (!source->page.our_fault)
		return;
	pthread_mutex_lock(&lock);
	size_t known = intern_count(&named);

	if (intern_add(&named, str_of(source->page.detail)) == known)
		diag_fail("%s", source->page.detail);
	pthread_mutex_unlock(&lock);
}

struct source *source_of_reply(const struct http_reply *reply,
			       const char *cited_url, bool rendered)
{
	bool answered = reply->state == STATE_OK;
	struct source *source =
		source_new(reply->state, answered ? NULL : reply->detail);

	source->via = rendered ? VIA_CHROMIUM : VIA_HTTP;
	source->status = reply->status;
	source->final_url = str_dup(str_of(reply->url));
	buf_add(&source->redirects, buf_str(&reply->hops));
	source->fetched_at = source_clock();
	source->is_private = reply->is_private;
	if (answered)
		source_read(source, (struct page_response){
					    .url = str_of(reply->url),
					    .cited_url = str_of(cited_url),
					    .headers = buf_str(&reply->headers),
					    .body = buf_str(&reply->body),
					    .cut = reply->cut,
					    .rendered = rendered,
				    });
	return source;
}

void source_free(struct source *source)
{
	if (!source)
		return;
	passage_index_free(source->index);
	outline_release(&source->outline);
	pthread_mutex_destroy(&source->indexing);
	source_free(source->archived);
	buf_release(&source->redirects);
	page_release(&source->page);
	free(source->final_url);
	free(source->captured);
	free(source);
}

size_t source_weight(const struct source *source)
{
	return OVERHEAD_BYTES +
	       source->page.text.len * (source->index ? INDEXED_WEIGHT : 1) +
	       (source->archived ? source_weight(source->archived) : 0);
}

bool source_is_lasting(const struct source *source)
{
	enum link_state state = source->page.state;

	if (source->page.our_fault || state_class(state) == LINK_UNREACHABLE)
		return false;
	return state_class(state) != LINK_UNCHECKED ||
	       state == STATE_NEEDS_JS || state == STATE_UNCONFIRMED ||
	       state == STATE_SUPPLIED;
}

void source_add_full_text(struct source *source, const struct source *work)
{
	struct page *page = &source->page;
	const char *partial = work->page.partial;

	/* A link to the work may lead back to its abstract, or to less. */
	if (work->page.text.len <= page->text.len ||
	    (partial && strcmp(partial, "byte_cap") != 0))
		return;
	if (page->text.len)
		buf_putc(&page->text, '\n');
	for (size_t i = 0; i < work->page.page_starts.len; i++)
		vec_push(&page->page_starts,
			 page->text.len + work->page.page_starts.at[i]);
	buf_add(&page->text, buf_str(&work->page.text));
	page->partial = partial;
	source->has_full_text = true;
}

double source_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
