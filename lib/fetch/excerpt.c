#include "fetch/excerpt.h"

#include "core/utf8.h"
#include "fetch/outline.h"
#include "net/url.h"

#define BLOCK_BYTES 1024
/* An index takes about eight times the size of its text, and at worst forty. */
#define INDEX_WEIGHT 8
#define MAX_INDEXED_BYTES ((size_t)1 << 20)
#define SOURCE_OVERHEAD 1024

/* Each part is made when first needed. */
struct excerpt_index {
	VEC(size_t) chars_before; /* each block of the text */
	struct passage_index *passages;
	struct outline outline; /* in their place, for a long text */
};

size_t excerpt_weight(const struct source *source)
{
	bool indexed = source->index && source->index->passages;

	return SOURCE_OVERHEAD +
	       source->page.text.len * (indexed ? 1 + INDEX_WEIGHT : 1) +
	       (source->archived ? excerpt_weight(source->archived) : 0);
}

void excerpt_index_free(struct excerpt_index *index)
{
	if (!index)
		return;
	passage_index_free(index->passages);
	outline_release(&index->outline);
	vec_release(&index->chars_before);
	free(index);
}

/* How many characters precede a byte. */
static size_t chars_at(const struct source *source, size_t offset)
{
	size_t block = offset / BLOCK_BYTES;

	return source->index->chars_before.at[block] +
	       utf8_count(str_slice(buf_str(&source->page.text),
				    block * BLOCK_BYTES, offset));
}

static void count_chars(struct source *source)
{
	struct str text = buf_str(&source->page.text);
	size_t chars = 0;

	pthread_mutex_lock(&source->indexing);
	if (!source->index) {
		source->index = xcalloc(1, sizeof(*source->index));
		for (size_t at = 0; at <= text.len; at += BLOCK_BYTES) {
			vec_push(&source->index->chars_before, chars);
			chars += utf8_count(
				str_slice(text, at, at + BLOCK_BYTES));
		}
	}
	pthread_mutex_unlock(&source->indexing);
}

static void choose_best(struct source *source,
			const struct passage_query *query, size_t max_chars,
			struct spans *chosen)
{
	struct str text = buf_str(&source->page.text);
	struct excerpt_index *index = source->index;

	pthread_mutex_lock(&source->indexing);
	if (text.len <= MAX_INDEXED_BYTES && !index->passages)
		index->passages = passage_index_new(text);
	if (text.len > MAX_INDEXED_BYTES && !index->outline.text.len)
		index->outline = outline_of(text);
	pthread_mutex_unlock(&source->indexing);
	if (index->passages)
		passages_choose(index->passages, query, max_chars, chosen);
	else
		outline_choose(&index->outline, query, max_chars, chosen);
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

static void add_span(struct excerpt *excerpt, const struct source *source,
		     struct span span)
{
	const struct page *page = &source->page;

	while (span.start < span.end) {
		size_t end = end_on_page(page, span);

		if (excerpt->spans.len)
			buf_putc(&excerpt->text, '\n');
		buf_add(&excerpt->text,
			str_slice(buf_str(&page->text), span.start, end));
		vec_push(&excerpt->spans,
			 (struct excerpt_span){
				 chars_at(source, span.start),
				 chars_at(source, end),
				 page_number_at(page, span.start),
			 });
		span.start = end + 1;
	}
}

void excerpt_choose(struct excerpt *excerpt, struct source *source,
		    const struct passage_query *query, size_t max_chars)
{
	struct str text = buf_str(&source->page.text);
	struct spans chosen = {0};

	count_chars(source);
	*excerpt = (struct excerpt){.chars = chars_at(source, text.len)};
	if (!max_chars || excerpt->chars <= max_chars)
		vec_push(&chosen, (struct span){0, text.len});
	else if (!query || !(query->claim.len || query->hint.len))
		vec_push(&chosen,
			 (struct span){0, utf8_head(text, max_chars).len});
	else
		choose_best(source, query, max_chars, &chosen);
	for (size_t i = 0; i < chosen.len; i++)
		add_span(excerpt, source, chosen.at[i]);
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
