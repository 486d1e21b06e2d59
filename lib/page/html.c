#include "page/formats.h"

#include <pthread.h>

#include "core/utf8.h"
#include "net/header.h"
#include "page/content.h"
#include "page/extent.h"
#include "page/hints.h"
#include "page/linked.h"
#include "page/metadata.h"
#include "page/route.h"
#include "page/signs.h"
#include "page/walls.h"

/* A page with text of its own that waits longer is there to be read. */
#define MAX_REFRESH_SECONDS 5

/* Larger pages take turns, since reading one takes thrice its size. */
#define HUGE_BYTES (8 << 20)

/* Of prose. */
#define STUB_BYTES 300
#define SCRAP_BYTES 100

struct document {
	const struct page_response *response;
	struct sifted sifted;
	struct layout layout;
	struct content content;
	unsigned hints; /* of all its boxes */
	struct view view;
	struct buf opening, aside;
	char *title;
};

/* Appends the lines from `first` on whose use is in [least, most]. */
static void add_lines(const struct document *doc, size_t first,
		      enum line_use least, enum line_use most, size_t max_bytes,
		      struct buf *out)
{
	for (size_t i = first;
	     i < doc->layout.lines.len && out->len < max_bytes; i++) {
		if (doc->content.uses[i] < least || doc->content.uses[i] > most)
			continue;
		buf_add(out,
			str_slice(layout_line(&doc->layout, i), 0, max_bytes));
		buf_putc(out, '\n');
	}
}

/* The page's first h1, or else the first heading of its main text. */
static struct str headline_of(const struct document *doc)
{
	struct str heading = {0};

	for (size_t i = 0; i < doc->content.end; i++) {
		enum role role = doc->layout.lines.at[i].role;
		enum line_use use = doc->content.uses[i];

		if (role == ROLE_HEADLINE && use >= LINE_EXTRA)
			return layout_line(&doc->layout, i);
		if (role == ROLE_HEADING && use == LINE_MAIN &&
		    i < doc->content.first + 2 && !heading.len)
			heading = layout_line(&doc->layout, i);
	}
	return heading;
}

/* Whether scripts have a place of their own, and the text is not in it. */
static bool has_empty_mount(const struct document *doc)
{
	const struct layout *layout = &doc->layout;
	size_t text = doc->content.bytes
			      ? layout->lines.at[doc->content.end - 1].box
			      : 0;

	for (size_t box = text; box; box = layout->boxes.at[box].parent)
		if (layout->boxes.at[box].hints & HINT_MOUNT)
			return false;
	return doc->hints & HINT_MOUNT;
}

static bool is_thread(const struct document *doc)
{
	return doc->hints & HINT_THREAD ||
	       signs_in_address("thread address", doc->response->url) ||
	       signs_in_address("thread address",
				sifted_meta(&doc->sifted, "canonical"));
}

static void build_view(struct document *doc, struct str html, struct str text)
{
	const struct content *content = &doc->content;

	add_lines(doc, 0, LINE_EXTRA, LINE_MAIN, OPENING_BYTES, &doc->opening);
	add_lines(doc, 0, LINE_UNSEEN, LINE_UNSEEN, OPENING_BYTES, &doc->aside);
	doc->title = layout_phrase(doc->sifted.title);
	doc->view = (struct view){
		.title = str_of(doc->title),
		.headline = headline_of(doc),
		.text = str_slice(text, 0, OPENING_BYTES),
		.opening = buf_str(&doc->opening),
		.prose = content->prose,
		.bytes = content->bytes,
		.markup = html,
		.aside = buf_str(&doc->aside),
		.script = doc->sifted.last_script,
		.canonical = sifted_meta(&doc->sifted, "canonical"),
		.has_script = doc->sifted.has_script,
		.has_empty_mount = has_empty_mount(doc),
		.has_password = doc->sifted.has_password,
		.has_consent_dialog =
			doc->hints & HINT_CONSENT && doc->aside.len,
	};
}

/* `written` is an attribute's value. */
static char *resolve(const struct document *doc, struct str written,
		     double *refresh_seconds)
{
	char *base = route_resolve(doc->response->url, doc->sifted.base);
	char *reference = layout_phrase(written);
	struct str from = base ? str_of(base) : doc->response->url;
	char *url = refresh_seconds
			    ? route_refresh(from, reference, refresh_seconds)
			    : route_resolve(from, str_of(reference));

	free(reference);
	free(base);
	return url;
}

static char *refresh_target(const struct document *doc)
{
	struct str refresh = sifted_meta(&doc->sifted, "refresh");
	double seconds = 0;

	if (!refresh.len)
		refresh = header_value(doc->response->headers, "refresh");
	if (!refresh.len || utf8_valid_prefix(refresh) < refresh.len)
		return NULL;
	char *target = resolve(doc, refresh, &seconds);

	if (str_is(doc->response->url, target) ||
	    (seconds > MAX_REFRESH_SECONDS && doc->view.bytes > STUB_BYTES)) {
		free(target);
		return NULL;
	}
	return target;
}

/* Where a stub moves on to: by a refresh, as a wrapper, or as a bare frame. */
static char *onward_address(const struct document *doc)
{
	char *target = refresh_target(doc);

	if (target || doc->view.prose > STUB_BYTES)
		return target;
	if (!doc->view.bytes || signs_occur("leaving", doc->view.opening))
		target = route_unwrap(doc->response->url);
	if (!target && !doc->layout.lines.len && !doc->view.has_script)
		target = resolve(doc, doc->sifted.frame, NULL);
	return target;
}

static bool is_declared_paid(const struct document *doc)
{
	struct str is_free = linked_value(&doc->sifted, "isAccessibleForFree");

	return str_find_nocase(is_free, STR("false")) != NOT_FOUND ||
	       str_is(sifted_meta(&doc->sifted, "article:content_tier"),
		      "locked");
}

/* A paid article's text is not ours to read from where its site hid it. */
static void prefer_embedded_text(struct document *doc, struct page *page)
{
	struct view *view = &doc->view;
	struct buf text = {0};

	if (view->prose >= THIN_BYTES || is_declared_paid(doc) ||
	    doc->content.has_gate)
		return;
	layout_flatten(sifted_meta(&doc->sifted, "citation_abstract"), &text);
	bool is_work = linked_text(&doc->sifted, THIN_BYTES, &text);

	if (text.len > 2 * view->prose) {
		if (view->prose < SCRAP_BYTES ||
		    signs_occur("script", buf_str(&page->text))) {
			page->text.len = 0;
			page->partial = is_work ? NULL : "abstract";
		}
		buf_add(&page->text, buf_str(&text));
		view->prose = view->bytes = page->text.len;
		view->text = str_slice(buf_str(&page->text), 0, OPENING_BYTES);
		view->opening = view->text;
		view->has_empty_mount = false;
	}
	buf_release(&text);
}

static bool is_player_or_feed(const struct document *doc)
{
	return doc->view.prose < THIN_BYTES &&
	       (str_starts(sifted_meta(&doc->sifted, "og:type"), "video") ||
		signs_in_address("social address",
				 route_split(doc->response->url).host));
}

/* On such a site, only the item's own title shows that it exists. */
static void read_item(const struct document *doc, struct page *page)
{
	struct str title = sifted_meta(&doc->sifted, "og:title");
	struct str site = sifted_meta(&doc->sifted, "og:site_name");
	struct str about = sifted_meta(&doc->sifted, "og:description");

	if (!title.len || str_equal_nocase(title, site)) {
		if (page->state != STATE_OK || doc->view.prose < SCRAP_BYTES)
			page_set_state(page, STATE_UNCONFIRMED,
				       "the site shows nothing of the item");
		return;
	}
	if (page->state != STATE_OK || doc->view.prose < about.len) {
		page->text.len = 0;
		layout_flatten(title, &page->text);
		layout_flatten(about, &page->text);
	}
	page->partial = "abstract";
	page_set_state(page, STATE_OK, NULL);
}

static void find_extent(const struct document *doc, struct page *page)
{
	struct str pdf = sifted_meta(&doc->sifted, "citation_pdf_url");

	page->full_text_url = pdf.len ? resolve(doc, pdf, NULL)
				      : extent_arxiv_pdf(doc->response->url);
	if (page->full_text_url ||
	    (doc->hints & HINT_ABSTRACT &&
	     sifted_meta(&doc->sifted, "citation_title").len)) {
		extent_find_abstract(page);
	} else {
		struct buf after = {0};

		add_lines(doc, doc->content.end, LINE_EXTRA, LINE_OTHER,
			  OPENING_BYTES, &after);
		extent_find_paywall(page, buf_str(&after),
				    (struct pay_signs){is_declared_paid(doc),
						       doc->content.has_gate});
		buf_release(&after);
	}
}

static void judge(struct document *doc, struct page *page)
{
	walls_find(doc->response, &doc->view, page);
	if (page->state != STATE_OK && page->state != STATE_NEEDS_JS &&
	    page->state != STATE_UNCONFIRMED)
		return;
	if (doc->response->status < 300)
		page->redirect = onward_address(doc);
	if (page->redirect && doc->view.prose <= STUB_BYTES)
		page_set_state(page, STATE_UNCONFIRMED,
			       "the page only points to another address");
	else if (is_player_or_feed(doc))
		read_item(doc, page);
	else if (page->state == STATE_OK)
		find_extent(doc, page);
	if (!doc->layout.cut || page->state != STATE_OK)
		return;
	page->partial = "byte_cap";
	if (!page->text.len)
		page_set_state(page, STATE_NO_TEXT,
			       "the page nests more deeply than we read");
}

void html_read(const struct page_response *response, struct str html,
	       struct page *page)
{
	static pthread_mutex_t reading_huge = PTHREAD_MUTEX_INITIALIZER;
	struct document doc = {response};

	if (html.len > HUGE_BYTES)
		pthread_mutex_lock(&reading_huge);
	sift(html, &doc.sifted);
	layout_build(&doc.sifted, &doc.layout);
	buf_release(&doc.sifted.skeleton);
	for (size_t i = 0; i < doc.layout.boxes.len; i++)
		doc.hints |= doc.layout.boxes.at[i].hints;
	doc.content = content_choose(&doc.layout, is_thread(&doc));
	add_lines(&doc, doc.content.first, LINE_MAIN, LINE_MAIN, SIZE_MAX,
		  &page->text);
	build_view(&doc, html, buf_str(&page->text));
	metadata_read(&doc.sifted, doc.view.headline, page);
	prefer_embedded_text(&doc, page);
	judge(&doc, page);

	free(doc.title);
	free(doc.content.uses);
	buf_release(&doc.opening);
	buf_release(&doc.aside);
	layout_release(&doc.layout);
	sifted_release(&doc.sifted);
	if (html.len > HUGE_BYTES)
		pthread_mutex_unlock(&reading_huge);
}
