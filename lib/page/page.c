#include "page/page.h"

#include "core/utf8.h"

static enum link_state state_of_status(int status)
{
	if (status < 300)
		return STATE_OK;
	if (status == 404 || status == 410)
		return STATE_NOT_FOUND;
	if (status == 401)
		return STATE_LOGIN;
	if (status == 429)
		return STATE_RATE_LIMITED;
	return status / 100 == 5 ? STATE_SERVER_ERROR : STATE_FORBIDDEN;
}

void page_read(const struct page_response *response, struct page *page)
{
	bool in_tag = false;

	*page = (struct page){.state = state_of_status(response->status)};
	if (page->state != STATE_OK) {
		page->detail = xasprintf("status %d", response->status);
		return;
	}
	for (size_t at = 0; at < response->body.len;) {
		int32_t c = utf8_next(response->body, &at);

		if (c == '<' || c == '>')
			in_tag = c == '<';
		else if (c && !in_tag)
			utf8_put(&page->text, c);
	}
	if (response->cut)
		page->partial = "byte_cap";
}

void page_release(struct page *page)
{
	for (size_t i = 0; i < page->authors.len; i++)
		free(page->authors.at[i]);
	vec_release(&page->authors);
	vec_release(&page->page_starts);
	buf_release(&page->text);
	free(page->detail);
	free(page->media_type);
	free(page->title);
	free(page->date);
	free(page->redirect);
	free(page->full_text_url);
	*page = (struct page){0};
}

bool page_is_unreadable(struct str headers, struct str start)
{
	return str_find_nocase(headers, STR("content-type: video/")) !=
		       NOT_FOUND &&
	       !str_starts(start, "%PDF-");
}

size_t page_number_at(const struct page *page, size_t offset)
{
	size_t number = 0;

	while (number < page->page_starts.len &&
	       page->page_starts.at[number] <= offset)
		number++;
	return number;
}
