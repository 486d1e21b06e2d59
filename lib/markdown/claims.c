/* Walking a report's lines to collect its sentences. */
#include "markdown/stages.h"

#include "markdown/collector.h"
#include "markdown/layout.h"
#include "markdown/phrase.h"
#include "markdown/resolve.h"
#include "markdown/works.h"
#include "text/sentences.h"

static size_t heading_rank(const struct line *line)
{
	if (line->level < LEVEL_BOLD)
		return line->level;
	return line->level == LEVEL_BOLD ? RANK_BOLD_HEADING
					 : RANK_PLAIN_HEADING;
}

/* So that it counts as a source, and later links to it have its title. */
static void list_work(struct extraction *extraction, struct str url,
		      struct span title)
{
	struct document *document = &extraction->document;

	if (!sources_by_url(&extraction->sources, url))
		sources_add(
			&extraction->sources, document,
			(struct source){document_keep(document, url), title},
			STR(""));
}

/* Gives the scope to the work that `name` names and `cited` cites. */
static void name_work(struct collector *collector, struct scope *scope,
		      struct span name, struct span cited)
{
	struct extraction *extraction = collector->extraction;
	struct span words = collector_keep_words(collector, name);

	scope_add(collector, scope, words);
	scope->work = resolve_part(extraction, cited, collector->list);
	for (size_t i = scope->work.start; i < scope->work.end; i++) {
		struct citation *citation = &extraction->citations.at[i];

		citation->reference = words;
		if (citation->url != NOT_FOUND)
			list_work(extraction,
				  intern_key(&extraction->urls, citation->url),
				  words);
	}
}

static void read_heading(struct collector *collector, const struct line *line)
{
	struct scope *scope = scope_open(collector, heading_rank(line));
	struct span words;

	if (works_names_one(collector->document, line->text) ||
	    works_only_cites(document_text(collector->document, line->text))) {
		name_work(collector, scope, line->text, line->text);
		return;
	}
	if (document_first_token(collector->document, line->text))
		words = collector_add(collector, line->text, *scope,
				      (struct span){0});
	else
		words = collector_keep_words(collector, line->text);
	scope_add(collector, scope, words);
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
	collector_cite_since(
		collector, first,
		resolve_part(collector->extraction, part, collector->list));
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
		collector_cite_last(collector, resolve_part(extraction, part,
							    collector->list));
	else
		collector_cite_since(
			collector, first,
			resolve_part(extraction, part, collector->list));
}

/* How many of the lines from `index` on hold nothing but a work's address. */
static size_t count_addresses(const struct document *document, size_t index)
{
	const struct line *lines = document->lines.at;
	size_t end = index;

	while (end < document->lines.len && !lines[end].lists_sources &&
	       (!lines[end].opens_item ||
		lines[end].depth > lines[index - 1].depth) &&
	       works_is_address(document, lines[end].text))
		end++;
	return end - index;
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

/* Returns the index of the line after the paragraph. */
static size_t read_paragraph(struct collector *collector, size_t index)
{
	const struct document *document = collector->document;
	const struct line *lines = document->lines.at, *line = &lines[index];
	size_t end = layout_paragraph_end(document, index);
	struct span part = {line->text.start, lines[end - 1].text.end};

	if (works_only_cites(document_text(document, part))) {
		read_citations(collector, line, part);
		return end;
	}

	struct span name = works_leading(document, line->text), cited = name;
	size_t addresses = document_first_token(document, line->text)
				   ? 0
				   : count_addresses(document, index + 1);

	if (addresses && works_is_title(document, line->text)) {
		end = MAX(end, index + 1 + addresses);
		name = line->text;
		cited = (struct span){name.start,
				      lines[index + addresses].text.end};
		part.end = lines[end - 1].text.end;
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
	if (end < document->lines.len && scope->rank != RANK_WORK &&
	    leads_into(collector, line, &lines[end]))
		scope_add(collector, scope, collector->last_sentence);
	return end;
}

/* Returns the index of the next line to read. */
static size_t read_line(struct collector *collector, size_t index)
{
	const struct line *line = &collector->document->lines.at[index];
	bool in_block = line->depth || line->kind == LINE_ROW;
	size_t next = index + 1;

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
		rows_read(collector, line,
			  !line->join &&
				  next < collector->document->lines.len &&
				  line[1].kind == LINE_ROW);
	else if (line->kind == LINE_PROSE && !span_is_empty(line->text))
		next = read_paragraph(collector, index);
	if (line->kind != LINE_PROSE || line->lists_sources)
		collector->last_sentence = (struct span){0};
	collector->in_block = in_block;
	return next;
}

void claims_collect(struct extraction *extraction)
{
	struct collector collector = {extraction, &extraction->document};

	vec_push(&collector.scopes, (struct scope){RANK_REPORT, NOT_FOUND});
	for (size_t i = 0; i < extraction->document.lines.len &&
			   !extraction->document.refusal;)
		i = read_line(&collector, i);
	vec_release(&collector.scopes);
	passage_release(&collector.passage);
	buf_release(&collector.words);
	vec_release(&collector.columns);
}
