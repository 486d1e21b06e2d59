/* A table's claims, which are its cells. */
#include "markdown/collector.h"

#include "markdown/works.h"
#include "text/phrase.h"
#include "text/sentences.h"
#include "text/wordlist.h"

/* With so many words, a row's first cell is a statement and not a name. */
#define STATEMENT_WORDS 8
/* With fewer, a cell in a column of sources only describes them. */
#define SOURCE_CELL_WORDS 10

static const char empty_cells[] =
	"|n/a|na|none|unknown|tbd|not specified|not available|not "
	"applicable|not disclosed|not reported|not stated|无|未知|不详|";

static void read_header(struct collector *collector, const struct line *row)
{
	struct document *document = collector->document;

	collector->columns.len = 0;
	for (struct span rest = row->text; !span_is_empty(rest);) {
		struct span cell = document_next_cell(document, &rest);
		struct column column = {
			document_keep_words(document, cell),
			works_is_source_column(document_text(document, cell))};

		vec_push(&collector->columns, column);
	}
}

static bool is_source_cell(const struct document *document, struct span cell,
			   bool among_sources)
{
	struct str text = document_text(document, cell);

	return works_only_cites(text) ||
	       (among_sources && document_first_token(document, cell) &&
		!phrase_has_words(text, SOURCE_CELL_WORDS) &&
		!sentence_is_closed(text));
}

void rows_read(struct collector *collector, const struct line *row)
{
	struct extraction *extraction = collector->extraction;
	struct document *document = collector->document;
	bool is_header = !row->join && row[1].kind == LINE_ROW;
	const struct scope table =
		*scope_close(collector, RANK_PARAGRAPH + row->depth + 1);
	struct span rest = row->text, name = {0}, citations = {0};
	size_t first_claim = extraction->claims.len;

	if (is_header)
		read_header(collector, row);
	for (size_t column = 0; !span_is_empty(rest); column++) {
		struct span cell = document_next_cell(document, &rest);
		struct str text = document_text(document, cell);
		struct scope scope = table;
		struct column above = column < collector->columns.len
					      ? collector->columns.at[column]
					      : (struct column){0};
		bool is_name = !column &&
			       !phrase_has_words(text, STATEMENT_WORDS) &&
			       !works_only_cites(document_text(document, rest));

		scope.cell.row = name;
		if (!is_header && !column)
			name = document_keep_words(document, cell);
		if (!is_header)
			scope.cell.column = above.header;
		if (is_source_cell(document, cell,
				   column && above.has_sources)) {
			citations = resolve_join(extraction, citations,
						 resolve_part(collector, cell));
		} else if (document_first_token(document, cell) ||
			   !(is_header || is_name ||
			     wordlist_has(empty_cells, text))) {
			scope_add(collector, &scope, scope.cell.row);
			scope_add(collector, &scope, scope.cell.column);
			collector_add(collector, cell, scope, (struct span){0});
		}
	}
	if (!span_is_empty(citations))
		collector_cite_since(collector, first_claim, citations);
}
