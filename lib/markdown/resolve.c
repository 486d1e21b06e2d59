#include "markdown/resolve.h"

#include "markdown/bounds.h"

static void push(struct extraction *extraction, struct citation citation)
{
	if (extraction->citations.len < 2 * (size_t)REPORT_MAX_PAIRS)
		vec_push(&extraction->citations, citation);
	else
		extraction->document.refusal = TOO_MANY_PAIRS;
}

static void add(struct extraction *extraction, struct citation citation,
		struct span url)
{
	citation.url =
		span_is_empty(url)
			? NOT_FOUND
			: intern_add(
				  &extraction->urls,
				  document_string(&extraction->document, url));
	push(extraction, citation);
}

/* One of the several in "[1, 3]", as "[3]". */
static struct span spell_marker(struct document *document, struct span label)
{
	size_t start = document->strings.len;

	/* The label lies in the strings, which must not move meanwhile. */
	buf_reserve(&document->strings, label.end - label.start + 2);
	buf_putc(&document->strings, '[');
	for (size_t at = label.start; at < label.end; at++)
		buf_putc(&document->strings, document->strings.ptr[at]);
	buf_putc(&document->strings, ']');
	return document_since(document, start);
}

static void add_labelled(struct extraction *extraction,
			 const struct token *token, size_t list,
			 struct citation citation)
{
	struct document *document = &extraction->document;

	for (struct span rest = token->labels; !span_is_empty(rest);) {
		struct str labels = document_string(document, rest);
		struct str label = str_cut(&labels, '\n');
		const struct source *source =
			sources_by_label(&extraction->sources, list, label);
		bool alone = rest.start == token->labels.start && !labels.len;

		citation.marker =
			alone && !span_is_empty(token->words)
				? token->words
				: spell_marker(document,
					       (struct span){
						       rest.start,
						       rest.start + label.len});
		citation.reference =
			source && !span_is_empty(source->text) ? source->text
			: token->kind == TOKEN_LINK	       ? token->words
						    : (struct span){0};
		add(extraction, citation,
		    source ? source->url : (struct span){0});
		rest.start += label.len + 1;
	}
}

void resolve_token(struct extraction *extraction, const struct token *token,
		   size_t list, bool closing)
{
	struct citation citation = {.marker = token->words, .closing = closing};
	struct str url = document_string(&extraction->document, token->url);

	if (!url.len &&
	    (token->kind == TOKEN_MARKER || !span_is_empty(token->labels))) {
		add_labelled(extraction, token, list, citation);
		return;
	}

	const struct source *source = sources_by_url(&extraction->sources, url);

	if (source && !span_is_empty(source->text))
		citation.reference = source->text;
	else if (token->kind == TOKEN_LINK || token->kind == TOKEN_AUTHOR)
		citation.reference = token->words;
	add(extraction, citation, token->url);
}

struct span resolve_part(struct extraction *extraction, struct span part,
			 size_t list)
{
	size_t start = extraction->citations.len;

	for (const struct token *token;
	     (token = document_next_token(&extraction->document, &part));)
		resolve_token(extraction, token, list, true);
	return (struct span){start, extraction->citations.len};
}

static void copy(struct extraction *extraction, struct span run)
{
	for (size_t i = run.start; i < run.end && !extraction->document.refusal;
	     i++)
		push(extraction, extraction->citations.at[i]);
}

struct span resolve_join(struct extraction *extraction, struct span first,
			 struct span second)
{
	size_t start = extraction->citations.len;

	if (span_is_empty(first))
		return second;
	if (first.end == second.start)
		return (struct span){first.start, second.end};
	copy(extraction, first);
	copy(extraction, second);
	return (struct span){start, extraction->citations.len};
}
