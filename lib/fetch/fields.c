#include "fetch/fields.h"

#include "core/json.h"
#include "core/scan.h"
#include "fetch/archive.h"
#include "fetch/options.h"

void fields_add(struct buf *out, const char *key, const char *value)
{
	if (value && *value) {
		buf_printf(out, ",\"%s\":", key);
		json_quote(out, str_of(value));
	}
}

static void add_lines(struct buf *out, const char *key, struct str lines)
{
	if (!lines.len)
		return;
	buf_printf(out, ",\"%s\":", key);
	for (char before = '['; lines.len; before = ',') {
		buf_putc(out, before);
		json_quote(out, str_cut(&lines, '\n'));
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
	fields_add(out, "url", copy->final_url);
	fields_add(out, "date", copy->captured);
	fields_add(out, "detail", copy->page.detail);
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

static bool has_copy(const struct source *source)
{
	return source->archived && source->archived->page.text.len;
}

void fields_begin(struct buf *out, const struct source *source)
{
	const struct page *page = &source->page;
	const struct source *content =
		has_copy(source) ? source->archived : source;

	buf_printf(out, "{\"state\":\"%s\"", state_name(page->state));
	if (page->detail || page->state != STATE_OK)
		fields_add(out, "detail",
			   page->detail ? page->detail
					: state_meaning(page->state));
	if (source->status)
		buf_printf(out, ",\"status\":%d", source->status);
	fields_add(out, "final_url", source->final_url);
	add_lines(out, "redirects", buf_str(&source->redirects));
	if (source->archived)
		add_archive(out, source->archived);
	fields_add(out, "via", via_names[content->via]);
	fields_add(out, "media_type", content->page.media_type);
	fields_add(out, "title", content->page.title);
	add_lines(out, "authors", buf_str(&content->page.authors));
	fields_add(out, "date", content->page.date);
	if (content->has_full_text)
		fields_add(out, "full_text_url", content->page.full_text_url);
	fields_add(out, "partial", content->page.partial);
}

#define YEAR_10000 253402300800.0

static void add_time(struct buf *out, const char *key, double seconds)
{
	time_t when = seconds > 0 && seconds < YEAR_10000 ? (time_t)seconds : 0;
	char text[sizeof("2000-01-01T00:00:00Z")];
	struct tm parts;

	if (when && gmtime_r(&when, &parts) &&
	    strftime(text, sizeof(text), "%FT%TZ", &parts))
		fields_add(out, key, text);
}

void fields_source(struct buf *out, struct source *source,
		   const struct passage_query *query, size_t max_chars,
		   const char *protocol)
{
	struct excerpt excerpt;

	fields_begin(out, source);
	excerpt_choose(&excerpt, has_copy(source) ? source->archived : source,
		       query, max_chars);
	add_excerpt(out, &excerpt);
	excerpt_release(&excerpt);
	add_time(out, "fetched_at", source->fetched_at);
	fields_add(out, "protocol", protocol);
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
	fields_add(&link, "state", state_name(state));
	fields_add(&link, "class", link_class_name(state_class(state)));
	if (untried)
		fields_add(&link, "detail", state_meaning(state));
	for (size_t i = 0; !untried && i < COUNT(shared); i++) {
		struct str value = scan_path(source, str_of(shared[i]));

		if (value.len)
			buf_printf(&link, ",\"%s\":%.*s", shared[i],
				   STR_ARG(value));
	}
	fields_add(&link, "protocol", protocol);
	buf_putc(&link, '}');
	record_set_raw(record, "link", buf_str(&link));
	buf_release(&link);
}
