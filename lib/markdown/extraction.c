#include "markdown/extraction.h"

#include "markdown/bounds.h"
#include "markdown/stages.h"

/* Copies those of a claim's citations that end it. */
static struct span closing_citations(struct extraction *extraction,
				     struct span all)
{
	size_t start = extraction->citations.len;

	for (size_t i = all.start; i < all.end; i++) {
		struct citation citation = extraction->citations.at[i];

		if (citation.closing)
			vec_push(&extraction->citations, citation);
	}
	return (struct span){start, extraction->citations.len};
}

static void attribute_backward(struct extraction *extraction)
{
	struct span later = {0};

	for (size_t i = extraction->claims.len; i--;) {
		struct claim *claim = &extraction->claims.at[i];

		if (!span_is_empty(claim->citations)) {
			later = closing_citations(extraction, claim->citations);
		} else {
			claim->citations = later;
			claim->attribution = "backward";
		}
		if (i && claim[-1].paragraph != claim->paragraph)
			later = (struct span){0};
	}
}

/* Returns how many pairs there are at the most. */
static size_t attribute_blocks(struct extraction *extraction)
{
	size_t pairs = 0;

	for (size_t i = 0; i < extraction->claims.len; i++) {
		struct claim *claim = &extraction->claims.at[i];

		if (span_is_empty(claim->citations)) {
			claim->citations = claim->block;
			claim->attribution = "block";
		}
		pairs += span_length(claim->citations);
	}
	return pairs;
}

const char *extraction_run(struct extraction *extraction, struct str markdown,
			   bool backward)
{
	struct document *document = &extraction->document;
	struct traced folded = {0}, stripped = {0};

	if (markdown.len > REPORT_MAX_BYTES)
		return TOO_LARGE;
	document->source = markdown;
	fold_text(markdown, &folded);
	unwrap_text(&folded);
	tokens_take(document, &folded, &stripped);
	traced_release(&folded);
	tree_read(document, &stripped);
	traced_release(&stripped);
	if (document->refusal)
		return document->refusal;
	layout_refine(document);
	entries_read(document);
	digits_mark(document);
	authors_mark(document);
	captions_find(document);
	claims_collect(extraction);
	if (backward)
		attribute_backward(extraction);
	if (attribute_blocks(extraction) > REPORT_MAX_PAIRS)
		return TOO_MANY_PAIRS;
	return document->refusal;
}

void extraction_release(struct extraction *extraction)
{
	struct document *document = &extraction->document;

	buf_release(&document->strings);
	vec_release(&document->tokens);
	traced_release(&document->text);
	vec_release(&document->lines);
	sources_release(&document->sources);
	buf_release(&document->scratch);
	intern_release(&extraction->urls);
	vec_release(&extraction->citations);
	vec_release(&extraction->contexts);
	vec_release(&extraction->claims);
}
