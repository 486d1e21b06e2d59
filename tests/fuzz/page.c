/* A response's body, after a byte that chooses its Content-Type. */
#include "page/page.h"

#include "fuzz.h"

static const char *const headers[] = {
	"",
	"Content-Type: text/html",
	"Content-Type: text/html; charset=shift_jis",
	"Content-Type: text/plain",
	"Content-Type: text/csv",
	"Content-Type: text/markdown",
	"Content-Type: application/json",
	"Content-Type: application/xml",
};

static void check_text(struct str text)
{
	check_utf8(text);
	assert(str_find(text, STR("\0")) == NOT_FOUND);
}

void fuzz(struct str input)
{
	struct page_response response = {
		.url = STR("https://example.org/a/b?to=http://example.net/"),
		.cited_url = STR("https://example.org/a/c"),
		.status = 200,
		.headers = str_of(
			headers[(uint8_t)str_at(input, 0) % COUNT(headers)]),
		.body = str_from(input, 1),
	};
	struct page page;

	/* That would only fuzz pdftotext. */
	if (str_find(input, STR("%PDF-")) != NOT_FOUND)
		return;
	page_read(&response, &page);
	check_text(buf_str(&page.text));
	check_text(str_of(page.title));
	if (page.state == STATE_OK)
		assert(page.text.len && !page.detail);
	else
		assert(page.detail && (!page.text.len || page.partial));
	page_release(&page);
}
