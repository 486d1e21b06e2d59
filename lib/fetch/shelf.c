#include "fetch/shelf.h"

#include "core/json.h"
#include "fetch/fields.h"
#include "fetch/options.h"

#define DAY_SECONDS 86400.0
/* Walls come down and pages come back sooner than texts change. */
#define MAX_AGE_OF_FAILURE 1.0

static double opened;

struct cache *shelf_open(const char *section)
{
	opened = source_clock();
	return cache_open(fetch_options.cache, section);
}

void shelf_put(struct cache *shelf, const char *url,
	       const struct source *source)
{
	if (!source_is_lasting(source))
		return;
	const struct page *page = &source->page;
	struct digest key = digest_of(str_of(url));
	struct buf entry = {0};

	fields_begin(&entry, source);
	fields_add(&entry, "url", url);
	fields_add(&entry, "full_text_url", page->full_text_url);
	fields_add(&entry, "captured", source->captured);
	buf_printf(&entry,
		   ",\"time\":%.6f,\"private\":%s,\"max_bytes\":%ld,"
		   "\"page_starts\":[",
		   source->fetched_at, source->is_private ? "true" : "false",
		   fetch_options.max_bytes);
	for (size_t i = 0; i < page->page_starts.len; i++)
		buf_printf(&entry, "%s%zu", i ? "," : "",
			   page->page_starts.at[i]);
	buf_puts(&entry, "]}\n");
	buf_add(&entry, buf_str(&page->text));
	cache_put(shelf, &key, buf_str(&entry));
	buf_release(&entry);
}

static bool is_fresh(jv head, enum link_state state)
{
	double days = (opened - json_number_at(head, "time", 0)) / DAY_SECONDS;
	bool was_cut =
		json_is(head, "partial", "byte_cap") || state == STATE_NO_TEXT;

	if (was_cut && json_number_at(head, "max_bytes", 0) <
			       (double)fetch_options.max_bytes)
		return false;
	return days < fetch_options.max_age &&
	       (state_class(state) == LINK_LIVE || days < MAX_AGE_OF_FAILURE);
}

static char *read_string(jv head, const char *key)
{
	struct str value = json_string_at(head, key);

	return value.ptr ? str_dup(value) : NULL;
}

static struct buf read_lines(jv array)
{
	struct buf lines = {0};

	json_each(line, array)
		buf_printf(&lines, "%.*s\n", STR_ARG(json_string_at(line, "")));
	return lines;
}

static struct source *read_head(jv head, enum link_state state)
{
	static const char *const partials[] = {"paywall", "abstract",
					       "byte_cap"};
	struct source *source = source_new(state, NULL);
	struct page *page = &source->page;

	source->status = json_count_at(head, "status");
	source->final_url = read_string(head, "final_url");
	source->redirects = read_lines(json_at(head, "redirects"));
	source->fetched_at = json_number_at(head, "time", 0);
	source->is_private = json_true_at(head, "private");
	source->captured = read_string(head, "captured");
	page->detail = read_string(head, "detail");
	page->media_type = read_string(head, "media_type");
	page->title = read_string(head, "title");
	page->authors = read_lines(json_at(head, "authors"));
	page->date = read_string(head, "date");
	page->full_text_url = read_string(head, "full_text_url");
	for (enum via via = VIA_HTTP; via < VIA_COUNT; via++)
		if (json_is(head, "via", via_names[via]))
			source->via = via;
	for (size_t i = 0; i < COUNT(partials); i++)
		if (json_is(head, "partial", partials[i]))
			page->partial = partials[i];
	json_each(start, json_at(head, "page_starts"))
		vec_push(&page->page_starts, (size_t)json_count_at(start, ""));
	return source;
}

struct source *shelf_get(struct cache *shelf, const char *url)
{
	struct digest key = digest_of(str_of(url));
	struct source *source = NULL;
	struct buf entry = {0};

	if (cache_get(shelf, &key, &entry)) {
		struct str text = buf_str(&entry);
		jv head = json_parse(str_cut(&text, '\n'));
		enum link_state state =
			state_from_name(json_string_at(head, "state"));

		if (state != STATE_UNKNOWN &&
		    (fetch_options.offline || is_fresh(head, state))) {
			source = read_head(head, state);
			buf_add(&source->page.text, text);
		}
		jv_free(head);
	}
	buf_release(&entry);
	return source;
}
