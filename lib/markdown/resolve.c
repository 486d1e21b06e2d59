/* From a token to the URLs that it means. */
#include "markdown/collector.h"

#include "markdown/bounds.h"

static void push(struct extraction *extraction, struct citation citation)
{
	if (extraction->citations.len < 2 * (size_t)REPORT_MAX_PAIRS)
		vec_push(&extraction->citations, citation);
	else
		extraction->document.refusal = TOO_MANY_PAIRS;
}

static void add(struct extraction *extraction, struct citation citation,
		struct span span)
{
	struct str url = document_string(&extraction->document, span);

	extraction->url_bytes += url.len;
	if (extraction->url_bytes > PAIRS_MAX_BYTES) {
		extraction->document.refusal = PAIRS_TOO_LARGE;
		return;
	}
	citation.url = url.len ? intern_add(&extraction->urls, url) : NOT_FOUND;
	push(extraction, citation);
}

static void add_labelled(struct collector *collector, const struct token *token,
			 struct citation citation)
{
	struct document *document = collector->document;

	for (struct span rest = token->labels; !span_is_empty(rest);) {
		/* Room for the marker, so that the label does not move. */
		buf_reserve(&document->strings, span_length(rest) + 2);

		struct str labels = document_string(document, rest),
			   label = str_cut(&labels, '\n');
		const struct source *found = sources_by_label(
			&document->sources, collector->list, label);
		struct source source = found ? *found : (struct source){0};
		size_t kept = document->strings.len;

		/* One of the several in "[1, 3]" is spelled "[3]". */
		if (labels.len || rest.start > token->labels.start ||
		    span_is_empty(token->words)) {
			buf_putc(&document->strings, '[');
			buf_add(&document->strings, label);
			buf_putc(&document->strings, ']');
			citation.marker = document_since(document, kept);
		}
		citation.reference =
			span_is_empty(source.text) && token->kind == TOKEN_LINK
				? token->words
				: source.text;
		add(collector->extraction, citation, source.url);
		rest.start += label.len + 1;
	}
}

void resolve_token(struct collector *collector, const struct token *token,
		   bool closing)
{
	struct document *document = collector->document;
	struct citation citation = {.marker = token->words, .closing = closing};
	struct str url = document_string(document, token->url);

	if (!url.len &&
	    (token->kind == TOKEN_MARKER || !span_is_empty(token->labels))) {
		add_labelled(collector, token, citation);
		return;
	}

	const struct source *source = sources_by_url(&document->sources, url);

	if (source && !span_is_empty(source->text))
		citation.reference = source->text;
	else if (token->kind == TOKEN_LINK || token->kind == TOKEN_AUTHOR)
		citation.reference = token->words;
	add(collector->extraction, citation, token->url);
}

struct span resolve_part(struct collector *collector, struct span part)
{
	size_t start = collector->extraction->citations.len;
	const struct token *token;

	while ((token = document_next_token(collector->document, &part)))
		resolve_token(collector, token, true);
	return (struct span){start, collector->extraction->citations.len};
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
