#include "fetch/shelf.h"

#include "core/json.h"
#include "fetch/options.h"

#define DAY_SECONDS 86400.0
/* Walls come down and pages come back sooner than texts change. */
#define MAX_AGE_OF_FAILURE 1.0

/* The strings of a source that an entry holds. */
static const struct {
	const char *key;
	size_t offset;
} strings[] = {
	{"detail", offsetof(struct source, page.detail)},
	{"final_url", offsetof(struct source, final_url)},
	{"media_type", offsetof(struct source, page.media_type)},
	{"title", offsetof(struct source, page.title)},
	{"date", offsetof(struct source, page.date)},
	{"full_text_url", offsetof(struct source, page.full_text_url)},
	{"captured", offsetof(struct source, captured)},
};

void shelf_init(struct shelf *shelf, const char *section)
{
	shelf->cache = cache_open(fetch_options.cache, section);
	shelf->opened = source_clock();
}

void shelf_release(struct shelf *shelf)
{
	cache_close(shelf->cache);
}

bool shelf_claim(const struct shelf *shelf, const char *url)
{
	struct digest key = digest_of(str_of(url));

	return cache_claim(shelf->cache, &key);
}

void shelf_unclaim(const struct shelf *shelf, const char *url)
{
	struct digest key = digest_of(str_of(url));

	cache_unclaim(shelf->cache, &key);
}

static char **string_of(const struct source *source, size_t row)
{
	return (char **)((const char *)source + strings[row].offset);
}

static jv json_of_strings(char *const *items, size_t count)
{
	jv array = jv_array();

	for (size_t i = 0; i < count; i++)
		array = jv_array_append(array, jv_string(items[i]));
	return array;
}

static jv describe(const char *url, const struct source *source)
{
	const struct page *page = &source->page;
	jv head = jv_object(), starts = jv_array();

	json_set(&head, "url", jv_string(url));
	json_set(&head, "state", jv_string(state_name(page->state)));
	json_set(&head, "status", jv_number(source->status));
	json_set(&head, "via", json_of_str(str_of(via_name(source->via))));
	json_set(&head, "time", jv_number(source->fetched_at));
	json_set(&head, "private", jv_bool(source->is_private));
	json_set(&head, "max_bytes",
		 jv_number((double)fetch_options.max_bytes));
	if (page->partial)
		json_set(&head, "partial", jv_string(page->partial));
	for (size_t i = 0; i < COUNT(strings); i++)
		if (*string_of(source, i))
			json_set(&head, strings[i].key,
				 jv_string(*string_of(source, i)));
	json_set(&head, "redirects",
		 json_of_strings(source->redirects.at, source->redirects.len));
	json_set(&head, "authors",
		 json_of_strings(page->authors.at, page->authors.len));
	for (size_t i = 0; i < page->page_starts.len; i++)
		starts = jv_array_append(
			starts, jv_number((double)page->page_starts.at[i]));
	json_set(&head, "page_starts", starts);
	return head;
}

void shelf_put(const struct shelf *shelf, const char *url,
	       const struct source *source)
{
	if (!source_is_lasting(source))
		return;
	struct digest key = digest_of(str_of(url));
	struct buf entry = {0};

	json_dump(&entry, describe(url, source));
	buf_putc(&entry, '\n');
	buf_add(&entry, buf_str(&source->page.text));
	cache_put(shelf->cache, &key, buf_str(&entry));
	buf_release(&entry);
}

static bool is_fresh(const struct shelf *shelf, jv head, enum link_state state)
{
	double days =
		(shelf->opened - json_number_at(head, "time", 0)) / DAY_SECONDS;
	bool was_cut = str_is(json_string_at(head, "partial"), "byte_cap") ||
		       state == STATE_NO_TEXT;

	if (was_cut && json_number_at(head, "max_bytes", 0) <
			       (double)fetch_options.max_bytes)
		return false;
	return days < fetch_options.max_age &&
	       (state_class(state) == LINK_LIVE || days < MAX_AGE_OF_FAILURE);
}

static char *string_item(jv array, size_t index)
{
	return str_dup(json_string_at(json_item(array, index), ""));
}

static void read_lists(struct source *source, jv head)
{
	jv redirects = json_at(head, "redirects");
	jv authors = json_at(head, "authors");
	jv starts = json_at(head, "page_starts");

	for (size_t i = 0; i < json_length(redirects); i++)
		vec_push(&source->redirects, string_item(redirects, i));
	for (size_t i = 0; i < json_length(authors); i++)
		vec_push(&source->page.authors, string_item(authors, i));
	for (size_t i = 0; i < json_length(starts); i++)
		vec_push(&source->page.page_starts,
			 (size_t)json_number_at(json_item(starts, i), "", 0));
}

static struct source *read_entry(jv head, enum link_state state,
				 struct str text)
{
	static const char *const partials[] = {"paywall", "abstract",
					       "byte_cap"};
	struct source *source = source_new(state, NULL);

	source->status = (int)json_number_at(head, "status", 0);
	source->fetched_at = json_number_at(head, "time", 0);
	source->is_private = json_true_at(head, "private");
	for (enum via via = VIA_HTTP; via < VIA_COUNT; via++)
		if (str_is(json_string_at(head, "via"), via_name(via)))
			source->via = via;
	for (size_t i = 0; i < COUNT(partials); i++)
		if (str_is(json_string_at(head, "partial"), partials[i]))
			source->page.partial = partials[i];
	for (size_t i = 0; i < COUNT(strings); i++) {
		struct str value = json_string_at(head, strings[i].key);

		*string_of(source, i) = value.ptr ? str_dup(value) : NULL;
	}
	read_lists(source, head);
	buf_add(&source->page.text, text);
	return source;
}

struct source *shelf_get(const struct shelf *shelf, const char *url)
{
	struct digest key = digest_of(str_of(url));
	struct source *source = NULL;
	struct buf entry = {0};

	if (cache_get(shelf->cache, &key, &entry)) {
		struct str text = buf_str(&entry);
		jv head = json_parse(str_cut(&text, '\n'));
		enum link_state state =
			state_from_name(json_string_at(head, "state"));

		if (state != STATE_UNKNOWN &&
		    (fetch_options.offline || is_fresh(shelf, head, state)))
			source = read_entry(head, state, text);
		jv_free(head);
	}
	buf_release(&entry);
	return source;
}
