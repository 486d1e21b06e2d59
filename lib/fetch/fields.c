#include "fetch/fields.h"

#include "core/json.h"
#include "core/scan.h"
#include "fetch/archive.h"
#include "fetch/options.h"

/* Every object here opens with a member that is always there. */
static void add_string(struct buf *out, const char *key, const char *value)
{
	if (value && *value) {
		buf_printf(out, ",\"%s\":", key);
		json_quote(out, str_of(value));
	}
}

static void add_strings(struct buf *out, const char *key, char *const *items,
			size_t count)
{
	if (!count)
		return;
	buf_printf(out, ",\"%s\":", key);
	for (size_t i = 0; i < count; i++) {
		buf_putc(out, i ? ',' : '[');
		json_quote(out, str_of(items[i]));
	}
	buf_putc(out, ']');
}

static void add_archive(struct buf *out, const struct source *copy)
{
	bool never = copy->page.state == STATE_NOT_FOUND;

	buf_printf(out, ",\"archive\":{\"state\":\"%s\"",
		   copy->captured ? "found"
		   : never	  ? "never_seen"
				  : "unknown");
	add_string(out, "url", copy->final_url);
	add_string(out, "date", copy->captured);
	add_string(out, "detail", copy->page.detail);
	buf_putc(out, '}');
}

static void add_excerpt(struct buf *out, const struct excerpt *excerpt)
{
	buf_printf(out, ",\"chars\":%zu,\"text\":", excerpt->chars);
	json_quote(out, buf_str(&excerpt->text));
	buf_puts(out, ",\"spans\":[");
	for (size_t i = 0; i < excerpt->spans.len; i++) {
		const struct excerpt_span *span = &excerpt->spans.at[i];

		buf_printf(out, "%s{\"start\":%zu,\"end\":%zu", i ? "," : "",
			   span->start, span->end);
		if (span->page)
			buf_printf(out, ",\"page\":%zu", span->page);
		buf_putc(out, '}');
	}
	buf_putc(out, ']');
}

static void add_content(struct buf *out, const struct source *source)
{
	const struct page *page = &source->page;

	add_string(out, "via", via_name(source->via));
	add_string(out, "media_type", page->media_type);
	add_string(out, "title", page->title);
	add_strings(out, "authors", page->authors.at, page->authors.len);
	add_string(out, "date", page->date);
	if (source->has_full_text)
		add_string(out, "full_text_url", page->full_text_url);
	add_string(out, "partial", page->partial);
}

static void add_time(struct buf *out, const char *key, time_t when)
{
	char text[sizeof("2000-01-01T00:00:00Z")];
	struct tm parts;

	if (when && gmtime_r(&when, &parts) &&
	    strftime(text, sizeof(text), "%FT%TZ", &parts))
		add_string(out, key, text);
}

void fields_source(struct buf *out, struct source *source,
		   const struct passage_query *query, size_t max_chars,
		   const char *protocol)
{
	const struct page *page = &source->page;
	struct source *copy = source->archived;
	struct source *content = copy && copy->page.text.len ? copy : source;
	struct excerpt excerpt;

	buf_printf(out, "{\"state\":\"%s\"", state_name(page->state));
	if (page->detail || page->state != STATE_OK)
		add_string(out, "detail",
			   page->detail ? page->detail
					: state_meaning(page->state));
	if (source->status)
		buf_printf(out, ",\"status\":%d", source->status);
	add_string(out, "final_url", source->final_url);
	add_strings(out, "redirects", source->redirects.at,
		    source->redirects.len);
	if (copy)
		add_archive(out, copy);
	add_content(out, content);
	excerpt_choose(&excerpt, content, query, max_chars);
	add_excerpt(out, &excerpt);
	excerpt_release(&excerpt);
	add_time(out, "fetched_at", (time_t)source->fetched_at);
	add_string(out, "protocol", protocol);
	buf_putc(out, '}');
}

static bool member_is(struct str raw, const char *path, const char *text)
{
	return scan_key_is(scan_path(raw, str_of(path)), str_of(text));
}

static bool has_member(struct str raw, const char *path)
{
	jv_kind kind = scan_kind(scan_path(raw, str_of(path)));

	return kind != JV_KIND_INVALID && kind != JV_KIND_NULL;
}

enum link_state fields_state(struct str raw)
{
	struct buf scratch = {0};
	enum link_state state = state_from_name(
		scan_string(scan_path(raw, STR("state")), &scratch));

	buf_release(&scratch);
	return state;
}

bool fields_are_final(struct str raw)
{
	enum link_state state = fields_state(raw);

	if (fetch_options.archive && archive_may_help(state))
		return has_member(raw, "archive") &&
		       !member_is(raw, "archive.state", "unknown");
	return state_class(state) != LINK_UNCHECKED &&
	       state_class(state) != LINK_UNREACHABLE;
}

static const char *whether_it_works(enum link_state state, const char *protocol)
{
	/* The published method counts a page that shows nothing as broken. */
	bool shows_nothing =
		state == STATE_NEEDS_JS || state == STATE_UNCONFIRMED;

	if (state_class(state) == LINK_UNCHECKED &&
	    !(protocol && shows_nothing))
		return "null";
	return state_class(state) == LINK_LIVE ? "true" : "false";
}

void fields_set_link(struct record *record, struct str source,
		     const char *protocol)
{
	static const char *const shared[] = {"status", "detail", "final_url",
					     "archive"};
	enum link_state state = fields_state(source);
	struct buf link = {0};
	/* A saved page, wall or not, does not show what its link does today. */
	bool untried =
		state == STATE_UNKNOWN ||
		(member_is(source, "via", "sources") &&
		 !has_member(source, "status") && state != STATE_NOT_CACHED);

	state = untried ? STATE_SUPPLIED : state;
	buf_printf(&link, "{\"works\":%s", whether_it_works(state, protocol));
	add_string(&link, "state", state_name(state));
	add_string(&link, "class", link_class_name(state_class(state)));
	if (untried)
		add_string(&link, "detail", state_meaning(state));
	for (size_t i = 0; !untried && i < COUNT(shared); i++) {
		struct str value = scan_path(source, str_of(shared[i]));

		if (value.len)
			buf_printf(&link, ",\"%s\":%.*s", shared[i],
				   STR_ARG(value));
	}
	add_string(&link, "protocol", protocol);
	buf_putc(&link, '}');
	record_set_raw(record, "link", buf_str(&link));
	buf_release(&link);
}
