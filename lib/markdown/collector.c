#include "markdown/collector.h"

#include "markdown/resolve.h"

struct span collector_keep_words(struct collector *collector, struct span part)
{
	collector->words.len = 0;
	document_read(collector->document, part, &collector->words);

	struct str words = str_trim(buf_str(&collector->words));

	return document_keep(collector->document, words);
}

/* "Lee (2024) found… [3]" cites what its marker says, and only that. */
static struct span resolve_sentence(struct collector *collector,
				    const struct sentence *sentence)
{
	struct extraction *extraction = collector->extraction;
	size_t start = extraction->citations.len;

	for (int tentative = 0;
	     tentative < 2 && extraction->citations.len == start; tentative++)
		for (size_t i = sentence->sites.start; i < sentence->sites.end;
		     i++) {
			const struct site *site =
				&collector->passage.sites.at[i];

			if ((site->token->kind == TOKEN_AUTHOR &&
			     site->token->tentative) == tentative)
				resolve_token(extraction, site->token,
					      collector->list, site->closing);
		}
	return (struct span){start, extraction->citations.len};
}

struct span collector_add(struct collector *collector, struct span part,
			  struct scope scope, struct span before)
{
	struct passage *passage = &collector->passage;

	while (!span_is_empty(part)) {
		struct str rest = document_text(collector->document, part);
		size_t end = part.start + str_cut(&rest, BREAK).len;

		passage_read(passage, collector->document,
			     (struct span){part.start, end});
		collector->paragraph_count += passage->sentences.len > 0;
		for (size_t i = 0; i < passage->sentences.len; i++) {
			const struct sentence *sentence =
				&passage->sentences.at[i];
			struct claim claim = {
				.text = document_keep(
					collector->document,
					span_text(traced_str(&passage->text),
						  sentence->text)),
				.source = sentence->source,
				.paragraph = collector->paragraph_count,
				.citations =
					resolve_sentence(collector, sentence),
				.block = scope.work,
				.cell = scope.cell,
			};

			if (sentence->is_label) {
				scope.context = outline_add_context(
					&collector->outline, scope.context,
					claim.text);
				before = (struct span){0};
				continue;
			}
			claim.context = outline_add_context(
				&collector->outline, scope.context, before);
			vec_push(&collector->extraction->claims, claim);
			before = claim.text;
		}
		part.start = end + 1;
	}
	return before;
}

void collector_cite_last(struct collector *collector, struct span citations)
{
	struct extraction *extraction = collector->extraction;
	struct claim *last = &extraction->claims.at[extraction->claims.len - 1];

	last->citations = resolve_join(extraction, last->citations, citations);
}

void collector_cite_since(struct collector *collector, size_t first,
			  struct span citations)
{
	struct extraction *extraction = collector->extraction;
	struct span joined = citations, replaced = {0};
	bool taken = false;

	for (size_t i = first; i < extraction->claims.len; i++) {
		struct claim *claim = &extraction->claims.at[i];

		if (!span_is_empty(claim->citations))
			continue;
		if (claim->block.start != replaced.start ||
		    claim->block.end != replaced.end) {
			replaced = claim->block;
			joined = resolve_join(extraction, replaced, citations);
		}
		claim->block = joined;
		taken = true;
	}
	if (!taken && first < extraction->claims.len)
		collector_cite_last(collector, citations);
}
