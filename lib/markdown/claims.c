/* Walking a report's lines to collect its sentences. */
#include "markdown/stages.h"

#include "markdown/collector.h"
#include "markdown/works.h"
#include "text/phrase.h"
#include "text/sentences.h"

static size_t heading_rank(const struct line *line)
{
	if (line->level < LEVEL_BOLD)
		return line->level;
	return line->level == LEVEL_BOLD ? RANK_BOLD_HEADING
					 : RANK_PLAIN_HEADING;
}

/* Gives the scope to the work that `name` names and `cited` cites. */
static void name_work(struct collector *collector, struct scope *scope,
		      struct span name, struct span cited)
{
	struct extraction *extraction = collector->extraction;
	struct document *document = collector->document;
	struct source work = {.text = document_keep_words(document, name)};

	scope_add(collector, scope, work.text);
	scope->work = resolve_part(collector, cited);
	for (size_t i = scope->work.start; i < scope->work.end; i++) {
		struct citation *citation = &extraction->citations.at[i];

		citation->reference = work.text;
		if (citation->url == NOT_FOUND)
			continue;

		struct str url = intern_key(&extraction->urls, citation->url);

		/* It counts as a source, and later links to it have its title.
		 */
		if (!sources_by_url(&document->sources, url)) {
			work.url = document_keep(document, url);
			sources_add(document, work, STR(""));
		}
	}
}

static void read_heading(struct collector *collector, const struct line *line)
{
	struct document *document = collector->document;
	struct scope *scope = scope_open(collector, heading_rank(line));
	struct span part = line->text;

	if (works_names_one(document, part) ||
	    works_only_cites(document_text(document, part)))
		name_work(collector, scope, part, part);
	else if (document_first_token(document, part))
		scope_add(collector, scope,
			  collector_add(collector, part, *scope,
					(struct span){0}));
	else
		scope_add(collector, scope,
			  document_keep_words(document, part));
}

/* Markers under a heading, with nothing between, can only be the heading's. */
static void cite_heading(struct collector *collector, const struct line *line,
			 struct span part)
{
	size_t first = collector->extraction->claims.len;

	if (line == collector->document->lines.at ||
	    line[-1].kind != LINE_HEADING || line[-1].lists_sources)
		return;
	collector_add(collector, line[-1].text,
		      *scope_close(collector, RANK_PARAGRAPH),
		      (struct span){0});
	collector_cite_since(collector, first, resolve_part(collector, part));
}

/* A line of nothing but citations: for what precedes it, if anything does. */
static void read_citations(struct collector *collector, const struct line *line,
			   struct span part)
{
	struct extraction *extraction = collector->extraction;
	struct scope *scope = scope_close(
		collector, RANK_PARAGRAPH + line->depth + !line->opens_item);
	struct str text = document_text(collector->document, part);
	bool listed = line->opens_item && line->depth == 1;
	bool after_block = collector->in_block && (listed || !line->depth);
	size_t first =
		after_block ? collector->first_of_block : scope->first_claim;
	bool nothing_precedes = first >= extraction->claims.len;
	bool is_address = works_is_address(collector->document, part);

	if (listed && is_address && !phrase_next_word(&text).len)
		name_work(collector, scope_open(collector, RANK_PARAGRAPH + 1),
			  part, part);
	else if (nothing_precedes && is_address)
		name_work(collector,
			  line->depth ? scope
				      : scope_open(collector, RANK_WORK),
			  part, part);
	else if (nothing_precedes)
		cite_heading(collector, line, part);
	else if (!line->opens_item &&
		 !span_is_empty(collector->last_sentence) &&
		 (line->join || !after_block))
		collector_cite_last(collector, resolve_part(collector, part));
	else
		collector_cite_since(collector, first,
				     resolve_part(collector, part));
}

/* The last of the lines under `title` that only give addresses, or itself. */
static const struct line *last_address(const struct document *document,
				       const struct line *title)
{
	const struct line *next = title + 1;

	while (!next->lists_sources &&
	       (!next->opens_item || next->depth > title->depth) &&
	       works_is_address(document, next->text))
		next++;
	return next - 1;
}

/* The later paragraphs of a list item share its scope. */
static struct scope *scope_of(struct collector *collector,
			      const struct line *line, bool names_work)
{
	size_t rank = RANK_PARAGRAPH + line->depth;

	if (line->depth && !line->opens_item)
		return scope_close(collector, rank + 1);
	return scope_open(collector,
			  names_work && !line->depth ? RANK_WORK : rank);
}

/* Whether the sentence just read introduces a list or a table. */
static bool leads_into(const struct collector *collector,
		       const struct line *line, const struct line *next)
{
	return (next->depth > line->depth || next->kind == LINE_ROW) &&
	       (line->depth ||
		!sentence_is_closed(document_string(collector->document,
						    collector->last_sentence)));
}

/* Returns the paragraph's last line. */
static const struct line *read_paragraph(struct collector *collector,
					 const struct line *line)
{
	const struct document *document = collector->document;
	const struct line *last = layout_paragraph_last(document, line);
	struct span part = {line->text.start, last->text.end};

	if (works_only_cites(document_text(document, part))) {
		read_citations(collector, line, part);
		return last;
	}

	struct span name = works_leading(document, line->text), cited = name;
	const struct line *address = document_first_token(document, line->text)
					     ? line
					     : last_address(document, line);

	if (address > line && works_is_title(document, line->text)) {
		last = MAX(last, address);
		name = line->text;
		cited = (struct span){name.start, address->text.end};
		part.end = last->text.end;
	}

	bool names_work = !span_is_empty(name);
	struct scope *scope = scope_of(collector, line, names_work);

	if (names_work) {
		name_work(collector, scope, name, cited);
		part.start = cited.end;
	}
	if (names_work || line->opens_item ||
	    collector->in_block != (line->depth > 0))
		collector->last_sentence = (struct span){0};
	collector->last_sentence = collector_add(collector, part, *scope,
						 collector->last_sentence);
	if (scope->rank != RANK_WORK && leads_into(collector, line, last + 1))
		scope_add(collector, scope, collector->last_sentence);
	return last;
}

/* Returns the last line that it took. */
static const struct line *read_line(struct collector *collector,
				    const struct line *line)
{
	const struct line *last = line;
	bool in_block = line->depth || line->kind == LINE_ROW;

	collector->list = line->source_list;
	if (in_block &&
	    (!collector->in_block || (line->kind == LINE_ROW && !line->join)))
		collector->first_of_block = collector->extraction->claims.len;
	if (line->lists_sources ||
	    (line->kind == LINE_RULE && line->level != LEVEL_CODE))
		scope_close(collector, RANK_WORK);
	else if (line->kind == LINE_HEADING)
		read_heading(collector, line);
	else if (line->kind == LINE_ROW)
		rows_read(collector, line);
	else if (line->kind == LINE_PROSE && !span_is_empty(line->text))
		last = read_paragraph(collector, line);
	if (line->kind != LINE_PROSE || line->lists_sources)
		collector->last_sentence = (struct span){0};
	collector->in_block = in_block;
	return last;
}

void claims_collect(struct extraction *extraction)
{
	struct collector collector = {extraction, &extraction->document};

	vec_push(&collector.scopes, (struct scope){RANK_REPORT, NOT_FOUND});
	for (const struct line *line = extraction->document.lines.at;
	     line->kind != LINE_END && !extraction->document.refusal; line++)
		line = read_line(&collector, line);
	vec_release(&collector.scopes);
	passage_release(&collector.passage);
	vec_release(&collector.columns);
}
