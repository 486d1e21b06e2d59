#include "page/page.h"

#include <stdarg.h>
#include <stdio.h>

#include "net/header.h"
#include "page/charset.h"
#include "page/extent.h"
#include "page/formats.h"
#include "page/media.h"
#include "page/walls.h"

#define MAX_TITLE_LINE 200
#define MAX_MEDIA_TYPE 100

static void (*const readers[])(struct str, struct buf *) = {
	[FORMAT_XML] = xml_read,
	[FORMAT_JSON] = json_read,
	[FORMAT_CSV] = csv_read,
	[FORMAT_MARKDOWN] = markdown_read,
};

/* Scrapers write a site's menus as Markdown links. */
static size_t prose_in(struct str text)
{
	size_t prose = 0;

	while (text.len) {
		struct str line = str_cut(&text, '\n');

		if (!str_ends(line, ")") ||
		    str_find(str_slice(line, 0, MAX_TITLE_LINE / 2),
			     STR("](")) == NOT_FOUND)
			prose += line.len;
	}
	return prose;
}

/* A scraper's text has the page's title on its first line. */
static void read_text(const struct page_response *response, enum format format,
		      struct str source, struct page *page)
{
	if (format == FORMAT_PLAIN)
		plain_read(source, false, &page->text);
	else
		readers[format](source, &page->text);

	struct str text = buf_str(&page->text), rest = text;
	struct str first = str_cut(&rest, '\n');
	struct view view = {
		.title = first.len <= MAX_TITLE_LINE ? first : STR(""),
		.text = str_slice(text, 0, OPENING_BYTES),
		.opening = str_slice(text, 0, OPENING_BYTES),
		.prose = prose_in(text),
		.bytes = text.len,
	};

	if (walls_find(response, &view, page))
		return;
	page->full_text_url = extent_arxiv_pdf(response->url);
	if (page->full_text_url)
		extent_find_abstract(page);
	else
		extent_find_paywall(page, STR(""), (struct pay_signs){0});
}

/* Only the status, the headers and the address can speak against a file. */
static void read_file(const struct page_response *response, enum format format,
		      struct page *page)
{
	struct view view = {.prose = SIZE_MAX, .bytes = SIZE_MAX};

	if (walls_find(response, &view, page))
		return;
	if (format == FORMAT_PDF)
		pdf_read(response, page);
	else
		page_set_state(page, STATE_NO_TEXT,
			       "the file is %s, which we cannot read as text",
			       page->media_type);
}

static char *media_type_name(struct str type)
{
	char *name = str_dup(str_slice(type, 0, MAX_MEDIA_TYPE));

	for (char *c = name; *c; c++)
		*c = (char)(*c > ' ' && *c <= '~' ? ascii_lower(*c) : '?');
	return name;
}

static void forget_content(struct page *page)
{
	buf_release(&page->authors);
	vec_release(&page->page_starts);
	buf_release(&page->text);
	free(page->title);
	free(page->date);
	free(page->full_text_url);
	page->title = page->date = page->full_text_url = NULL;
	page->partial = NULL;
}

static void settle(const struct page_response *response, struct page *page)
{
	if (page->state == STATE_OK && !str_trim(buf_str(&page->text)).len)
		page_set_state(page,
			       response->status ? STATE_NO_TEXT
						: STATE_UNCONFIRMED,
			       "the page has no text");
	if (page->state == STATE_OK ||
	    (page->state == STATE_PAYWALL && response->status < 300)) {
		page->text.len -= page->text.len > 0; /* the last newline */
		if (response->cut && !page->partial)
			page->partial = "byte_cap";
	} else if (page->state == STATE_NO_TEXT) {
		page->text.len = page->page_starts.len = 0;
	} else {
		forget_content(page);
	}
}

void page_read(const struct page_response *response, struct page *page)
{
	struct str content_type =
		response->rendered
			? STR("text/html")
			: header_value(response->headers, "content-type");
	struct media media = media_of(content_type, response->body);
	struct buf scratch = {0};

	*page = (struct page){.state = STATE_OK,
			      .media_type = media_type_name(media.type)};
	if (media.format <= FORMAT_PDF) {
		read_file(response, media.format, page);
	} else {
		struct str source =
			charset_decode(response->body, content_type, &scratch);

		if (media.format == FORMAT_HTML)
			html_read(response, source, page);
		else
			read_text(response, media.format, source, page);
	}
	buf_release(&scratch);
	settle(response, page);
}

void page_set_state(struct page *page, enum link_state state,
		    const char *format, ...)
{
	va_list args;

	free(page->detail);
	page->detail = NULL;
	page->state = state;
	va_start(args, format);
	if (format && vasprintf(&page->detail, format, args) < 0)
		diag_die("out of memory");
	va_end(args);
}

void page_release(struct page *page)
{
	forget_content(page);
	free(page->detail);
	free(page->media_type);
	free(page->redirect);
}

bool page_is_unreadable(struct str headers, struct str start)
{
	return media_of(header_value(headers, "content-type"), start).format ==
	       FORMAT_BINARY;
}

size_t page_number_at(const struct page *page, size_t offset)
{
	size_t low = 0, high = page->page_starts.len;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (page->page_starts.at[middle] <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}
