#include "markdown/claims.h"

#include "markdown/layout.h"
#include "markdown/outline.h"
#include "markdown/passage.h"
#include "markdown/phrase.h"
#include "markdown/resolve.h"
#include "markdown/works.h"
#include "text/sentences.h"
#include "text/wordlist.h"

/* With so many words, a row's first cell is a statement and not a name. */
#define STATEMENT_WORDS 8
/* With fewer, a cell in a column of sources only describes them. */
#define SOURCE_CELL_WORDS 10

static const char empty_cells[] =
	"|n/a|na|none|unknown|tbd|not specified|not available|not "
	"applicable|not disclosed|not reported|not stated|无|未知|不详|";

struct column {
	struct extent header;
	bool has_sources;
};

struct collector {
	struct extraction *extraction;
	struct document *document;
	struct outline outline;
	struct passage passage;
	struct buf words;
	VEC(struct column) columns;
	size_t list; /* of sources, for the current line */
	size_t paragraph_count;
	struct extent last_sentence; /* of the paragraph just before */
	size_t first_of_block;	     /* the first claim of a list or a table */
	size_t first_unbacked; /* no earlier claim may take a later line's */
	bool in_block;
};

static struct str text_of(const struct collector *collector, struct extent part)
{
	return document_text(collector->document, part);
}

static struct extent keep_words(struct collector *collector, struct extent part)
{
	collector->words.len = 0;
	document_read(collector->document, part, &collector->words);

	struct str words = str_trim(buf_str(&collector->words));

	return document_keep(collector->document, words);
}

/* "Lee (2024) found… [3]" cites what its marker says, and only that. */
static struct extent resolve_sentence(struct collector *collector,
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
	return (struct extent){start, extraction->citations.len};
}

/*
 * Adds the sentences of `part` under `scope`, the first of them following
 * `before`. Returns the text of the last.
 */
static struct extent add_claims(struct collector *collector, struct extent part,
				struct scope scope, struct extent before)
{
	struct passage *passage = &collector->passage;

	while (!extent_is_empty(part)) {
		struct str rest = text_of(collector, part);
		size_t end = part.start + str_cut(&rest, BREAK).len;

		passage_read(passage, collector->document,
			     (struct extent){part.start, end});
		collector->paragraph_count += passage->sentences.len > 0;
		for (size_t i = 0; i < passage->sentences.len; i++) {
			const struct sentence *sentence =
				&passage->sentences.at[i];
			struct claim claim = {
				.text = document_keep(
					collector->document,
					extent_in(traced_str(&passage->text),
						  sentence->text)),
				.source = sentence->source,
				.paragraph = collector->paragraph_count,
				.citations =
					resolve_sentence(collector, sentence),
				.block = scope.work,
			};

			if (sentence->is_label) {
				scope.context = outline_add_context(
					&collector->outline, scope.context,
					claim.text);
				before = (struct extent){0};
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

/* Citations that stand apart go to the uncited claims from `first` on. */
static void back_claims(struct collector *collector, size_t first,
			struct extent citations)
{
	struct extraction *extraction = collector->extraction;
	struct extent joined = citations, replaced = {0};
	bool taken = false;

	for (size_t i = MAX(first, collector->first_unbacked);
	     i < extraction->claims.len; i++) {
		struct claim *claim = &extraction->claims.at[i];

		if (!extent_is_empty(claim->citations))
			continue;
		if (claim->block.start != replaced.start ||
		    claim->block.end != replaced.end) {
			replaced = claim->block;
			joined = resolve_join(extraction, replaced, citations);
		}
		claim->block = joined;
		taken = true;
	}
	if (!taken && first < extraction->claims.len) {
		struct claim *last =
			&extraction->claims.at[extraction->claims.len - 1];

		last->citations =
			resolve_join(extraction, last->citations, citations);
	}
}

static void read_header(struct collector *collector, const struct line *row)
{
	collector->columns.len = 0;
	for (struct extent rest = row->text; !extent_is_empty(rest);) {
		struct extent cell =
			document_next_cell(collector->document, &rest);
		struct column column = {
			keep_words(collector, cell),
			works_is_source_column(text_of(collector, cell))};

		vec_push(&collector->columns, column);
	}
}

static bool has_token(const struct collector *collector, struct extent part)
{
	return document_next_token(collector->document, &part) != NULL;
}

static bool is_source_cell(const struct collector *collector,
			   struct extent cell, size_t column)
{
	struct str text = text_of(collector, cell);

	return works_only_cites(text) ||
	       (column && column < collector->columns.len &&
		collector->columns.at[column].has_sources &&
		has_token(collector, cell) &&
		phrase_count_words(text, SOURCE_CELL_WORDS) <
			SOURCE_CELL_WORDS &&
		!sentence_is_closed(text));
}

/* A cell that only cites does so for the other cells of its row. */
static void read_row(struct collector *collector, const struct line *row,
		     bool is_header)
{
	struct extraction *extraction = collector->extraction;
	const struct scope table = *outline_close(
		&collector->outline, RANK_PARAGRAPH + row->depth + 1);
	struct extent rest = row->text,
		      first = document_next_cell(collector->document, &rest);
	size_t named = outline_add_context(&collector->outline, table.context,
					   keep_words(collector, first));
	size_t first_claim = extraction->claims.len, column = 0;
	struct extent citations = {0};

	if (is_header)
		read_header(collector, row);
	for (rest = row->text; !extent_is_empty(rest); column++) {
		struct extent cell =
			document_next_cell(collector->document, &rest);
		struct scope scope = table;
		bool is_name =
			!column &&
			phrase_count_words(text_of(collector, cell),
					   STATEMENT_WORDS) < STATEMENT_WORDS &&
			!works_only_cites(text_of(collector, rest));

		if (is_source_cell(collector, cell, column)) {
			citations = resolve_join(extraction, citations,
						 resolve_part(extraction, cell,
							      collector->list));
			continue;
		}
		if ((is_header || is_name ||
		     wordlist_has(empty_cells, text_of(collector, cell))) &&
		    !has_token(collector, cell))
			continue;
		scope.context = column && !is_header ? named : table.context;
		if (!is_header && column < collector->columns.len)
			scope.context = outline_add_context(
				&collector->outline, scope.context,
				collector->columns.at[column].header);
		add_claims(collector, cell, scope, (struct extent){0});
	}
	if (!extent_is_empty(citations))
		back_claims(collector, first_claim, citations);
}

static size_t heading_rank(const struct line *line)
{
	if (line->level < LEVEL_BOLD)
		return line->level;
	return line->level == LEVEL_BOLD ? RANK_BOLD_HEADING
					 : RANK_PLAIN_HEADING;
}

/* Gives the scope to the work that `name` names and `cited` cites. */
static void name_work(struct collector *collector, struct scope *scope,
		      struct extent name, struct extent cited)
{
	struct extraction *extraction = collector->extraction;
	struct extent words = keep_words(collector, name);

	scope->context =
		outline_add_context(&collector->outline, scope->context, words);
	scope->work = resolve_part(extraction, cited, collector->list);
	for (size_t i = scope->work.start; i < scope->work.end; i++) {
		struct citation *citation = &extraction->citations.at[i];

		citation->reference = words;
		if (citation->url != NOT_FOUND &&
		    !sources_by_url(
			    &extraction->sources,
			    intern_key(&extraction->urls, citation->url)))
			sources_add_url(
				&extraction->sources, collector->document,
				intern_key(&extraction->urls, citation->url),
				words);
	}
}

static void read_heading(struct collector *collector, const struct line *line)
{
	struct scope *scope =
		outline_open(&collector->outline, heading_rank(line));
	struct extent words;

	if (works_names_one(collector->document, line->text) ||
	    works_only_cites(text_of(collector, line->text))) {
		name_work(collector, scope, line->text, line->text);
		return;
	}
	if (has_token(collector, line->text))
		words = add_claims(collector, line->text, *scope,
				   (struct extent){0});
	else
		words = keep_words(collector, line->text);
	scope->context =
		outline_add_context(&collector->outline, scope->context, words);
}

/* A line of nothing but citations: for what precedes it, if anything does. */
static void read_citations(struct collector *collector, const struct line *line,
			   struct extent part)
{
	struct extraction *extraction = collector->extraction;
	struct scope *scope =
		outline_close(&collector->outline,
			      RANK_PARAGRAPH + line->depth + !line->opens_item);
	bool listed = line->opens_item && line->depth == 1;
	size_t first = collector->in_block && (listed || !line->depth)
			       ? collector->first_of_block
			       : scope->first_claim;
	struct str text = text_of(collector, part);

	if (listed && !phrase_next_word(&text).len) {
		name_work(collector,
			  outline_open(&collector->outline, RANK_PARAGRAPH + 1),
			  part, part);
	} else if (first >= extraction->claims.len) {
		name_work(collector,
			  scope->rank < RANK_WORK ||
					  scope->rank == RANK_PARAGRAPH
				  ? outline_open(&collector->outline, RANK_WORK)
				  : scope,
			  part, part);
	} else if (!line->opens_item &&
		   !extent_is_empty(collector->last_sentence) &&
		   (line->join || !collector->in_block)) {
		struct claim *last =
			&extraction->claims.at[extraction->claims.len - 1];

		last->citations = resolve_join(
			extraction, last->citations,
			resolve_part(extraction, part, collector->list));
	} else {
		back_claims(collector, first,
			    resolve_part(extraction, part, collector->list));
	}
}

/* How many of the lines from `index` on hold nothing but a work's address. */
static size_t count_addresses(const struct collector *collector, size_t index)
{
	const struct document *document = collector->document;
	size_t end = index;

	for (; end < document->lines.len; end++) {
		const struct line *line = &document->lines.at[end];
		struct extent rest = line->text;
		const struct token *token =
			document_next_token(document, &rest);

		if (!token || token->kind == TOKEN_MARKER ||
		    line->lists_sources ||
		    (token->kind == TOKEN_LINK &&
		     str_starts(text_of(collector, line->text), "(")) ||
		    (line->opens_item &&
		     line->depth <= document->lines.at[index - 1].depth) ||
		    !works_only_cites(text_of(collector, line->text)))
			break;
	}
	return end - index;
}

/* Returns the index of the line after the paragraph. */
static size_t read_paragraph(struct collector *collector, size_t index)
{
	const struct line *lines = collector->document->lines.at,
			  *line = &lines[index];
	size_t end = layout_paragraph_end(collector->document, index),
	       rank = RANK_PARAGRAPH + line->depth;
	struct extent part = {line->text.start, lines[end - 1].text.end};

	if (works_only_cites(text_of(collector, part))) {
		read_citations(collector, line, part);
		return end;
	}

	struct extent before =
		line->opens_item || collector->in_block != (line->depth > 0)
			? (struct extent){0}
			: collector->last_sentence;
	struct extent name = works_leading(collector->document, line->text),
		      cited = name;
	size_t addresses = has_token(collector, line->text)
				   ? 0
				   : count_addresses(collector, index + 1);

	if (addresses && works_is_title(collector->document, line->text)) {
		end = MAX(end, index + 1 + addresses);
		name = line->text;
		cited = (struct extent){name.start,
					lines[index + addresses].text.end};
		part.end = lines[end - 1].text.end;
	}

	struct scope *scope =
		line->depth && !line->opens_item
			? outline_close(&collector->outline, rank + 1)
			: outline_open(&collector->outline,
				       line->depth || extent_is_empty(name)
					       ? rank
					       : RANK_WORK);

	if (!extent_is_empty(name)) {
		name_work(collector, scope, name, cited);
		part.start = cited.end;
		before = (struct extent){0};
	}
	collector->last_sentence = add_claims(collector, part, *scope, before);

	/* What a nested list or a table is introduced by. */
	struct str last =
		document_string(collector->document, collector->last_sentence);
	bool nests =
		end < collector->document->lines.len &&
		(lines[end].depth > line->depth || lines[end].kind == LINE_ROW);

	if (nests && scope->rank != RANK_WORK &&
	    (line->depth || !sentence_is_closed(last)))
		scope->context =
			outline_add_context(&collector->outline, scope->context,
					    collector->last_sentence);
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
		outline_close(&collector->outline, RANK_WORK);
	else if (line->kind == LINE_HEADING)
		read_heading(collector, line);
	else if (line->kind == LINE_ROW)
		read_row(collector, line,
			 !line->join && next < collector->document->lines.len &&
				 line[1].kind == LINE_ROW);
	else if (line->kind == LINE_PROSE && !extent_is_empty(line->text))
		next = read_paragraph(collector, index);
	if (line->kind != LINE_PROSE || line->lists_sources)
		collector->last_sentence = (struct extent){0};
	collector->in_block = in_block;
	return next;
}

void claims_collect(struct extraction *extraction)
{
	struct collector collector = {
		extraction, &extraction->document, {extraction}};

	for (size_t i = 0; i < extraction->document.lines.len &&
			   !extraction->document.refusal;)
		i = read_line(&collector, i);
	vec_release(&collector.outline.scopes);
	passage_release(&collector.passage);
	buf_release(&collector.words);
	vec_release(&collector.columns);
}
