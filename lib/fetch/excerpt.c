#include "fetch/excerpt.h"

#include "core/utf8.h"
#include "net/url.h"

/* An index can take forty times the size of its text. */
#define MAX_INDEXED_BYTES ((size_t)1 << 20)

static void choose_best(struct source *source,
			const struct passage_query *query, size_t max_chars,
			struct spans *chosen)
{
	struct str text = buf_str(&source->page.text);

	pthread_mutex_lock(&source->indexing);
	if (text.len <= MAX_INDEXED_BYTES && !source->index)
		source->index = passage_index_new(text);
	if (text.len > MAX_INDEXED_BYTES && !source->outline.text.len)
		source->outline = outline_of(text);
	pthread_mutex_unlock(&source->indexing);
	if (source->index)
		passages_choose(source->index, query, max_chars, chosen);
	else
		outline_choose(&source->outline, query, max_chars, chosen);
}

/* Where the line ends that closes the page of `span.start`, if in the span. */
static size_t end_on_page(const struct page *page, struct span span)
{
	size_t number = page_number_at(page, span.start);

	if (number >= page->page_starts.len)
		return span.end;
	size_t next = page->page_starts.at[number];

	return next > span.start && next < span.end &&
			       page->text.ptr[next - 1] == '\n'
		       ? next - 1
		       : span.end;
}

/* `counted` is how many bytes of the text `excerpt->chars` covers so far. */
static void add_span(struct excerpt *excerpt, const struct page *page,
		     struct span span, size_t *counted)
{
	struct str text = buf_str(&page->text);

	while (span.start < span.end) {
		size_t end = end_on_page(page, span);
		struct str part = str_slice(text, span.start, end);
		size_t start =
			excerpt->chars +
			utf8_count(str_slice(text, *counted, span.start));

		if (excerpt->spans.len)
			buf_putc(&excerpt->text, '\n');
		buf_add(&excerpt->text, part);
		excerpt->chars = start + utf8_count(part);
		vec_push(&excerpt->spans,
			 (struct excerpt_span){
				 start, excerpt->chars,
				 page_number_at(page, span.start)});
		*counted = end;
		span.start = end + 1;
	}
}

void excerpt_choose(struct excerpt *excerpt, struct source *source,
		    const struct passage_query *query, size_t max_chars)
{
	struct str text = buf_str(&source->page.text);
	struct str head = max_chars ? utf8_head(text, max_chars) : text;
	struct spans chosen = {0};
	size_t counted = 0;

	*excerpt = (struct excerpt){0};
	if (head.len < text.len && query &&
	    (query->claim.len || query->hint.len))
		choose_best(source, query, max_chars, &chosen);
	else
		vec_push(&chosen, (struct span){0, head.len});
	for (size_t i = 0; i < chosen.len; i++)
		add_span(excerpt, &source->page, chosen.at[i], &counted);
	excerpt->chars += utf8_count(str_from(text, counted));
	vec_release(&chosen);
}

void excerpt_release(struct excerpt *excerpt)
{
	buf_release(&excerpt->text);
	vec_release(&excerpt->spans);
}

/* A directive is "text=[prefix-,]start[,end][,-suffix]". */
void excerpt_hint(struct buf *out, struct str url)
{
	str_cut(&url, '#');
	size_t at = str_find(url, STR(":~:"));
	struct str directives = str_from(url, at == NOT_FOUND ? at : at + 3);

	while (directives.len) {
		struct str terms = str_cut(&directives, '&');

		if (!str_is(str_cut(&terms, '='), "text"))
			continue;
		while (terms.len) {
			struct str term = str_cut(&terms, ',');

			term = str_from(term, str_starts(term, "-"));
			term.len -= str_ends(term, "-");
			if (out->len)
				buf_putc(out, ' ');
			url_unescape(out, term);
		}
	}
}
