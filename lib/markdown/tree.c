/* From cmark-gfm's tree to lines of plain text. */
#include "markdown/stages.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include "markdown/bounds.h"
#include "text/phrase.h"
#include "text/wordlist.h"

/* The most syntax that is expected between two runs of text. */
#define MAX_SYNTAX_BYTES 256
#define MAX_ENTITY_BYTES 32
#define MAX_UNWRAPPINGS 3

/*
 * cmark's positions for inlines are unreliable, so `cursor` follows the text
 * of the tree through the Markdown, and blocks only nudge it forward.
 */
struct walk {
	struct document *document;
	const struct traced *markdown;
	struct str text; /* of `markdown` */
	size_t cursor;
	size_t row; /* a line of the Markdown, from 1 */
	size_t row_start;
	size_t rows_before; /* the code block that is being unwrapped */
	size_t unwrappings, nesting, emphasis;
	struct line line; /* the one being filled */
};

static void parse(struct walk *walk, struct str markdown);

static void seek(struct walk *walk, int row, int column)
{
	size_t wanted = walk->rows_before + (size_t)row;

	if (row < 1 || column < 1 || wanted < walk->row)
		return;
	for (; walk->row < wanted && walk->row_start < walk->text.len;
	     walk->row++) {
		struct str rest = str_from(walk->text, walk->row_start);

		walk->row_start += str_cut(&rest, '\n').len + 1;
	}
	walk->cursor =
		MAX(walk->cursor,
		    MIN(walk->row_start + (size_t)column - 1, walk->text.len));
}

static void seek_node(struct walk *walk, cmark_node *node)
{
	seek(walk, cmark_node_get_start_line(node),
	     cmark_node_get_start_column(node));
}

static size_t origin_here(const struct walk *walk)
{
	return traced_offset(walk->markdown,
			     MIN(walk->cursor, walk->text.len - 1));
}

static size_t entity_length(struct str text)
{
	size_t end = 1 + (str_at(text, 1) == '#');

	if (str_at(text, 0) != '&')
		return 0;
	while (end < MAX_ENTITY_BYTES && ascii_is_alnum(str_at(text, end)))
		end++;
	return str_at(text, end) == ';' ? end + 1 : 0;
}

/* Moves to where `c` was written, and tells whether it was as itself. */
static bool find(struct walk *walk, char c)
{
	struct str ahead = str_slice(walk->text, walk->cursor,
				     walk->cursor + MAX_SYNTAX_BYTES);

	for (size_t at = 0; at < ahead.len; at++) {
		char here = ahead.ptr[at];

		if (here == c || (here == '\n' && c == ' ') ||
		    (here == '&' && entity_length(str_from(ahead, at)))) {
			walk->cursor += at;
			return here == c;
		}
	}
	return false;
}

/* Adds the start of `text`, as far as it is written in one piece. */
static size_t add_piece(struct walk *walk, struct str text, uint32_t flags)
{
	struct traced *out = &walk->document->text;
	bool verbatim = find(walk, text.ptr[0]);
	struct str ahead = str_from(walk->text, walk->cursor);
	size_t length = 0, entity = entity_length(ahead);

	if (verbatim && (!entity || str_equal(str_slice(text, 0, entity),
					      str_slice(ahead, 0, entity)))) {
		size_t limit = MIN(text.len, ahead.len);

		do
			length++;
		while (length < limit &&
		       text.ptr[length] == ahead.ptr[length] &&
		       text.ptr[length] != '&');
		traced_copy(out, walk->markdown,
			    (struct span){walk->cursor, walk->cursor + length},
			    flags);
		walk->cursor += length;
		return length;
	}

	int32_t c = utf8_next(text, &length);

	traced_add(out,
		   c < ' ' || c == 0xa0 ? STR(" ") : str_slice(text, 0, length),
		   origin_here(walk) | flags);
	walk->cursor += entity;
	return length;
}

/* `text` starts just inside a token's brackets. Returns the bytes taken. */
static size_t add_mark(struct walk *walk, struct str text)
{
	struct document *document = walk->document;
	size_t at = 0, index = phrase_number(text, &at);

	if (index >= document->tokens.len ||
	    !str_starts(str_from(text, at), TOKEN_CLOSE))
		return 0;
	traced_add(&document->text, (struct str){(char[]){MARK}, 1}, index);
	if (find(walk, TOKEN_OPEN[0]))
		walk->cursor =
			MIN(walk->cursor + strlen(TOKEN_OPEN TOKEN_CLOSE) + at,
			    walk->text.len);
	return at + strlen(TOKEN_CLOSE);
}

static void add_text(struct walk *walk, struct str text, uint32_t flags)
{
	flags |= walk->emphasis ? ORIGIN_EMPHASIS : 0;
	while (text.len) {
		struct str words =
			str_slice(text, 0, str_find(text, STR(TOKEN_OPEN)));

		text = str_from(text, words.len);
		while (words.len)
			words = str_from(words, add_piece(walk, words, flags));
		if (text.len) {
			text = str_from(text, strlen(TOKEN_OPEN));
			text = str_from(text, add_mark(walk, text));
		}
	}
}

static void add_separator(struct walk *walk, char separator)
{
	traced_add(&walk->document->text, (struct str){&separator, 1},
		   origin_here(walk));
}

static void begin_line(struct walk *walk, enum line_kind kind,
		       enum line_join join)
{
	walk->line.kind = kind;
	walk->line.join = join;
	walk->line.text.start = walk->document->text.len;
}

static void end_line(struct walk *walk)
{
	walk->line.text.end = walk->document->text.len;
	vec_push(&walk->document->lines, walk->line);
	add_separator(walk, ' ');
	walk->line = (struct line){.depth = walk->line.depth};
}

static struct str rest_of_row(const struct walk *walk)
{
	struct str rest = str_from(walk->text, walk->cursor);

	return str_cut(&rest, '\n');
}

static void break_line(struct walk *walk, enum line_join join)
{
	struct line before = walk->line;

	end_line(walk);
	walk->cursor =
		MIN(walk->cursor + rest_of_row(walk).len + 1, walk->text.len);
	walk->line.level = before.level;
	begin_line(walk, before.kind, join);
}

/* cmark drops the cells that a stray "|" pushes past the last column. */
static void add_surplus_cells(struct walk *walk)
{
	struct str rest = rest_of_row(walk);
	size_t pipe = str_find(rest, STR("|"));

	if (pipe != NOT_FOUND && str_find(rest, STR(TOKEN_OPEN)) != NOT_FOUND)
		add_text(walk,
			 str_slice(rest, phrase_skip_back(rest, pipe, " "),
				   phrase_skip_back(rest, rest.len, "| ")),
			 0);
}

/* cmark numbers a list's items itself, but markers mean those written. */
static void begin_item(struct walk *walk, cmark_node *item)
{
	seek_node(walk, item);
	walk->line.opens_item = true;
	walk->cursor = phrase_skip(walk->text, walk->cursor, " \t>");
	walk->line.ordinal = phrase_number(walk->text, &walk->cursor);
}

/* Whether a line has words, then a token, and then at most a full stop. */
static bool has_cited_sentence(struct str code)
{
	while (code.len) {
		struct str line = str_trim(str_cut(&code, '\n'));
		struct str words =
			str_slice(line, 0, str_find(line, STR(TOKEN_OPEN)));

		if (words.len < line.len &&
		    phrase_find(words, 0, "={}\"#/") == words.len &&
		    phrase_any_before(line, line.len, ".。" TOKEN_CLOSE) &&
		    (!words.len || phrase_has_words(words, 4)))
			return true;
	}
	return false;
}

/* Models fence whole reports, and indent lists further than Markdown allows. */
static void read_code(struct walk *walk, cmark_node *node)
{
	struct str code = str_of(cmark_node_get_literal(node));
	struct str language = str_of(cmark_node_get_fence_info(node));
	int length, offset;
	char fence;
	bool fenced =
		cmark_node_get_fenced(node, &length, &offset, &fence) && length;
	size_t rows_before = walk->rows_before;

	seek_node(walk, node);
	if (walk->unwrappings < MAX_UNWRAPPINGS &&
	    (!fenced || wordlist_has("|markdown|md|", language)) &&
	    !layout_opens_diagram(code) && has_cited_sentence(code)) {
		walk->unwrappings++;
		walk->rows_before +=
			(size_t)cmark_node_get_start_line(node) - !fenced;
		parse(walk, code);
		walk->rows_before = rows_before;
		walk->unwrappings--;
		return;
	}
	begin_line(walk, LINE_RULE, JOIN_NONE);
	walk->line.level = LEVEL_CODE;
	end_line(walk);
	seek(walk, cmark_node_get_end_line(node), 1);
}

static void visit_table_part(struct walk *walk, cmark_node *node, bool entering)
{
	struct str type = str_of(cmark_node_get_type_string(node));
	bool is_row = str_is(type, "table_header") || str_is(type, "table_row");
	bool follows = cmark_node_previous(node) != NULL;

	if (is_row && entering) {
		seek_node(walk, node);
		begin_line(walk, LINE_ROW, follows ? JOIN_HARD : JOIN_NONE);
	} else if (is_row) {
		add_surplus_cells(walk);
		end_line(walk);
	} else if (entering && follows && str_is(type, "table_cell")) {
		add_separator(walk, CELL);
	}
}

static void visit(struct walk *walk, cmark_node *node, bool entering)
{
	cmark_node_type type = cmark_node_get_type(node);
	size_t step = entering ? 1 : (size_t)-1;

	switch (type) {
	case CMARK_NODE_TEXT:
	case CMARK_NODE_CODE:
		add_text(walk, str_of(cmark_node_get_literal(node)),
			 type == CMARK_NODE_CODE ? ORIGIN_CODE : 0);
		break;
	case CMARK_NODE_EMPH:
	case CMARK_NODE_STRONG:
		walk->emphasis += step;
		break;
	case CMARK_NODE_SOFTBREAK:
	case CMARK_NODE_LINEBREAK:
		break_line(walk, type == CMARK_NODE_SOFTBREAK ? JOIN_SOFT
							      : JOIN_HARD);
		break;
	case CMARK_NODE_PARAGRAPH:
	case CMARK_NODE_HEADING:
		if (!entering) {
			end_line(walk);
			break;
		}
		seek_node(walk, node);
		walk->line.level = (size_t)cmark_node_get_heading_level(node);
		begin_line(walk, walk->line.level ? LINE_HEADING : LINE_PROSE,
			   JOIN_NONE);
		break;
	case CMARK_NODE_THEMATIC_BREAK:
		begin_line(walk, LINE_RULE, JOIN_NONE);
		end_line(walk);
		break;
	case CMARK_NODE_CODE_BLOCK:
		read_code(walk, node);
		break;
	case CMARK_NODE_ITEM:
		walk->line = (struct line){.depth = walk->line.depth + step};
		if (entering)
			begin_item(walk, node);
		walk->nesting += step;
		break;
	case CMARK_NODE_BLOCK_QUOTE:
		walk->nesting += step;
		break;
	default:
		visit_table_part(walk, node, entering);
	}
	if (walk->nesting > REPORT_MAX_NESTING)
		walk->document->refusal = TOO_DEEP;
}

static void parse(struct walk *walk, struct str markdown)
{
	cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);

	cmark_parser_attach_syntax_extension(
		parser, cmark_find_syntax_extension("table"));
	cmark_parser_feed(parser, markdown.ptr, markdown.len);

	cmark_node *root = cmark_parser_finish(parser);
	cmark_iter *iterator = cmark_iter_new(root);
	cmark_event_type event;

	while (!walk->document->refusal &&
	       (event = cmark_iter_next(iterator)) != CMARK_EVENT_DONE)
		visit(walk, cmark_iter_get_node(iterator),
		      event == CMARK_EVENT_ENTER);
	cmark_iter_free(iterator);
	cmark_node_free(root);
	cmark_parser_free(parser);
}

void tree_read(struct document *document, const struct traced *markdown)
{
	struct walk walk = {document, markdown, traced_str(markdown), .row = 1};

	document->refusal = bounds_check(walk.text);
	if (document->refusal || !walk.text.len)
		return;
	cmark_gfm_core_extensions_ensure_registered();
	traced_reserve(&document->text, walk.text.len);
	parse(&walk, walk.text);
}
