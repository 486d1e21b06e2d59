#include "markdown/collector.h"

#include "core/utf8.h"

/* Every pair repeats its context, so a line of it must be bounded. */
#define MAX_CONTEXT_LINE 500

struct scope *scope_close(struct collector *collector, size_t rank)
{
	while (collector->scopes.len > 1 &&
	       collector->scopes.at[collector->scopes.len - 1].rank >= rank)
		collector->scopes.len--;
	return &collector->scopes.at[collector->scopes.len - 1];
}

struct scope *scope_open(struct collector *collector, size_t rank)
{
	struct scope scope = *scope_close(collector, rank);

	scope.rank = rank;
	scope.first_claim = collector->extraction->claims.len;
	vec_push(&collector->scopes, scope);
	return &collector->scopes.at[collector->scopes.len - 1];
}

void scope_add(struct collector *collector, struct scope *scope,
	       struct span text)
{
	struct extraction *extraction = collector->extraction;
	struct str line = document_string(collector->document, text);

	text.end = text.start + utf8_head(line, MAX_CONTEXT_LINE).len;
	if (span_is_empty(text))
		return;
	vec_push(&extraction->contexts, (struct context){text, scope->context});
	scope->context = extraction->contexts.len - 1;
}

/* "Lee (2024) found… [3]" cites what its marker says, and only that. */
static struct span resolve_sentence(struct collector *collector,
				    struct span sites)
{
	const struct site *all = collector->passage.sites.at;
	size_t start = collector->extraction->citations.len, end = start;

	for (int tentative = 0; tentative < 2 && end == start; tentative++) {
		for (size_t i = sites.start; i < sites.end; i++)
			if ((all[i].token->kind == TOKEN_AUTHOR &&
			     all[i].token->tentative) == tentative)
				resolve_token(collector, all[i].token,
					      all[i].closing);
		end = collector->extraction->citations.len;
	}
	return (struct span){start, end};
}

/* Returns what the next sentence follows. A label joins the scope instead. */
static struct span add_sentence(struct collector *collector,
				const struct sentence *sentence,
				struct scope *scope, struct span before)
{
	struct str all = traced_str(&collector->passage.text);
	struct span text = document_keep(collector->document,
					 span_text(all, sentence->text));
	struct scope own = *scope;

	if (sentence->is_label) {
		scope_add(collector, scope, text);
		return (struct span){0};
	}
	scope_add(collector, &own, before);

	struct claim claim = {
		.text = text,
		.source = sentence->source,
		.context = own.context,
		.cell = own.cell,
		.paragraph = collector->paragraph_count,
		.citations = resolve_sentence(collector, sentence->sites),
		.attribution = "direct",
		.block = own.work,
	};

	vec_push(&collector->extraction->claims, claim);
	return text;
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
		collector->paragraph_count++;
		for (size_t i = 0; i < passage->sentences.len; i++)
			before = add_sentence(collector,
					      &passage->sentences.at[i], &scope,
					      before);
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
