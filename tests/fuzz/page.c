/* A response's body, after a byte that chooses its Content-Type. */
#include <assert.h>

#include "core/utf8.h"
#include "page/page.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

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

static void check_utf8(struct str text)
{
	assert(utf8_valid_prefix(text) == text.len);
	assert(str_find(text, STR("\0")) == NOT_FOUND);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct str input = {(const char *)data, size};
	struct page_response response = {
		.url = STR("https://example.org/a/b?to=http://example.net/"),
		.cited_url = STR("https://example.org/a/c"),
		.status = 200,
		.headers =
			str_of(headers[(size ? *data : 0U) % COUNT(headers)]),
		.body = str_from(input, 1),
	};
	struct page page;

	/* That would only fuzz pdftotext. */
	if (str_find(input, STR("%PDF-")) != NOT_FOUND)
		return 0;
	page_read(&response, &page);
	check_utf8(buf_str(&page.text));
	check_utf8(str_of(page.title));
	if (page.state == STATE_OK)
		assert(page.text.len && !page.detail);
	else
		assert(page.detail && (!page.text.len || page.partial));
	page_release(&page);
	return 0;
}
