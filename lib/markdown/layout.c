#include "markdown/layout.h"

#include <utf8proc.h>

#include "markdown/phrase.h"
#include "markdown/works.h"
#include "text/sentences.h"
#include "text/wordlist.h"

/* Text that a program has wrapped keeps between these widths. */
#define MIN_WRAP_BYTES 45
#define MAX_WRAP_BYTES 120
#define MAX_TITLE_BYTES 160
#define MAX_PLAIN_TITLE_WORDS 14
#define MAX_DIAGRAM_KEYWORD_BYTES 100

static const char bullets[] = "|•|◦|▪|▫|‣|●|○|■|·|・|⁃|";

/* Mermaid's kinds. */
static const char diagrams[] =
	"|graph|flowchart|gantt|timeline|pie|mindmap|sequencediagram|"
	"classdiagram|statediagram|erdiagram|quadrantchart|xychart|journey|";

static struct str text_of(const struct document *document,
			  const struct line *line)
{
	return document_text(document, line->text);
}

static void trim(const struct document *document, struct span *text)
{
	struct str all = str_slice(traced_str(&document->text), 0, text->end);

	text->start = phrase_skip(all, text->start, " \3");
	while (text->end > text->start &&
	       strchr(" \t\3", all.ptr[text->end - 1]))
		text->end--;
}

/* "• ", "3. " or "3) " that cmark did not take for a list. */
static void take_item_prefix(const struct document *document, struct line *line)
{
	struct str text = text_of(document, line);
	size_t end = 0, digits = phrase_skip(text, 0, "0123456789");

	if (!text.len)
		return;
	if (text.ptr[0] & 0x80 && utf8_next(text, &end) &&
	    wordlist_has(bullets, str_slice(text, 0, end))) {
		line->depth++;
	} else if (digits && digits < 5 && digits + 1 < text.len &&
		   strchr(".)", text.ptr[digits]) &&
		   strchr(" \t\1", text.ptr[digits + 1]) && !line->ordinal &&
		   !phrase_is_year(str_slice(text, 0, digits))) {
		line->ordinal = strtoul(text.ptr, NULL, 10);
		end = digits + 1;
	} else {
		return;
	}
	line->opens_item = line->depth > 0;
	line->join = JOIN_NONE;
	line->text.start += phrase_skip(text, end, " \t");
}

/* Whether a sentence ends the text, perhaps with a marker of any kind after it.
 */
static bool is_closed(struct str text)
{
	size_t end = phrase_skip_back(text, text.len, "\1 0123456789");

	return sentence_is_closed(str_slice(text, 0, end)) &&
	       !(ascii_is_digit(str_at(text, end)) &&
		 ascii_is_digit(str_at(text, end - 2)));
}

static bool is_open(struct str text)
{
	return !is_closed(text) && !memchr(text.ptr, MARK, text.len);
}

static bool starts_lower(struct str text)
{
	return utf8proc_islower(utf8_at(text, 0));
}

static bool is_wrapped(const struct line *line)
{
	size_t width = line->text.end - line->text.start;

	return width >= MIN_WRAP_BYTES && width <= MAX_WRAP_BYTES;
}

/* The level of a line of prose that serves as a heading, or 0. */
static size_t level_of(const struct document *document, size_t index)
{
	const struct line *line = &document->lines.at[index];
	const struct line *next =
		index + 1 < document->lines.len ? line + 1 : NULL;
	struct str text = text_of(document, line);

	if (!next || line->opens_item || !text.len ||
	    text.len > MAX_TITLE_BYTES || !is_open(text) ||
	    (next->join && starts_lower(text_of(document, next))))
		return 0;
	if (document_is_emphasised(document, line->text))
		return line->depth ? 0 : LEVEL_BOLD;
	if (next->kind != LINE_PROSE || str_ends(text, ":") ||
	    str_ends(text, "：") || starts_lower(text) ||
	    sentence_length(text) < text.len ||
	    (line->depth && line->join == JOIN_NONE) ||
	    (next->join && is_wrapped(line) &&
	     next->text.end - next->text.start <= MAX_WRAP_BYTES) ||
	    phrase_count_words(text, MAX_PLAIN_TITLE_WORDS) ==
		    MAX_PLAIN_TITLE_WORDS)
		return 0;
	return next->text.end - next->text.start > MAX_WRAP_BYTES || !index
		       ? LEVEL_PLAIN
		       : 0;
}

static void refine_kind(struct document *document, size_t index)
{
	struct line *line = &document->lines.at[index];
	struct str text = text_of(document, line);

	/* A rule right under a paragraph makes a heading of it for cmark. */
	if (line->kind == LINE_HEADING &&
	    (line->join || (index + 1 < document->lines.len && line[1].join) ||
	     (text.len > MAX_TITLE_BYTES && !is_open(text))))
		line->kind = LINE_PROSE;
	if (line->kind != LINE_PROSE)
		return;
	if (text.len && memchr(text.ptr, CELL, text.len)) {
		line->kind = LINE_ROW;
		line->join = index && line[-1].kind == LINE_ROW ? JOIN_HARD
								: JOIN_NONE;
	} else if ((line->level = level_of(document, index))) {
		line->kind = LINE_HEADING;
		line->level = index ? line->level : 1;
	}
}

static bool is_indented(const struct document *document,
			const struct line *line)
{
	size_t start = line->text.start;

	return !span_is_empty(line->text) &&
	       document->text.ptr[start] != MARK &&
	       strchr(" \t\xa0",
		      str_at(document->source,
			     traced_offset(&document->text, start) - 1));
}

/* A diagram that has lost its fence: its keyword, then indented lines. */
static void drop_diagram(struct document *document, size_t index)
{
	struct line *lines = document->lines.at;
	struct str text = text_of(document, &lines[index]);
	size_t end = index + 1;

	if (text.len > MAX_DIAGRAM_KEYWORD_BYTES || !layout_opens_diagram(text))
		return;
	while (end < document->lines.len && !lines[end].opens_item &&
	       lines[end].kind != LINE_HEADING &&
	       is_indented(document, &lines[end]))
		end++;
	for (size_t i = index; end > index + 1 && i < end; i++)
		lines[i] = (struct line){LINE_RULE, .level = LEVEL_CODE,
					 .depth = lines[i].depth};
}

bool layout_opens_diagram(struct str text)
{
	struct str word = phrase_word_at(text, 0);

	return starts_lower(word) && wordlist_has(diagrams, word);
}

static size_t label_at(const struct document *document, size_t at)
{
	const struct token *token = document_token(document, at);

	if (token->kind != TOKEN_MARKER)
		return 0;
	/* Each label ends with a newline, which stops the number. */
	return strtoul(document_string(document, token->labels).ptr, NULL, 10);
}

/* Where "[1]" starts in "Sources: [1] URL", or the line ends. */
static size_t end_of_list_title(const struct document *document,
				struct span line)
{
	struct span rest = line;

	if (!document_next_token(document, &rest) ||
	    label_at(document, rest.start - 1) != 1)
		return line.end;

	const struct token *next = document_first_token(document, rest);
	struct span title = {line.start, rest.start - 1};

	return next && next->kind != TOKEN_MARKER &&
			       works_is_list_title(
				       document_text(document, title))
		       ? title.end
		       : line.end;
}

/* Where "[2]" starts in "[1] Title URL [2] Title URL", or the line ends. */
static size_t next_entry(const struct document *document, struct span rest)
{
	size_t number = str_at(document_text(document, rest), 0) == MARK
				? label_at(document, rest.start++)
				: 0;
	bool has_url = false;

	if (!number)
		return end_of_list_title(document, rest);

	for (const struct token *token;
	     (token = document_next_token(document, &rest));) {
		if (token->kind == TOKEN_MARKER)
			return has_url &&
					       label_at(document,
							rest.start - 1) ==
						       number + 1 &&
					       phrase_find(
						       document_text(document,
								     rest),
						       0, "\1") <
						       rest.end - rest.start
				       ? rest.start - 1
				       : rest.end;
		has_url = true;
	}
	return rest.end;
}

/* A source list with no blank lines is one paragraph, which tools reflow. */
static void split_entries(struct document *document)
{
	struct line *lines = document->lines.at;
	size_t count = document->lines.len;

	memset(&document->lines, 0, sizeof(document->lines));
	for (size_t i = 0; i < count; i++) {
		struct line line = lines[i];

		do {
			line.text.end = next_entry(
				document, (struct span){line.text.start,
							lines[i].text.end});
			vec_push(&document->lines, line);
			line.text.start = line.text.end;
			line.join = JOIN_HARD;
		} while (line.text.start < lines[i].text.end);
	}
	free(lines);
}

void layout_refine(struct document *document)
{
	split_entries(document);
	for (size_t i = 0; i < document->lines.len; i++) {
		struct line *line = &document->lines.at[i];

		trim(document, &line->text);
		if (line->kind == LINE_PROSE)
			take_item_prefix(document, line);
	}
	for (size_t i = 0; i < document->lines.len; i++) {
		drop_diagram(document, i);
		refine_kind(document, i);
	}
}

static bool continues(const struct document *document, const struct line *next)
{
	const struct line *line = next - 1;
	struct str text = text_of(document, line),
		   sequel = text_of(document, next);

	if (!next->join || next->kind != LINE_PROSE || next->lists_sources ||
	    !text.len || !sequel.len)
		return false;
	if (starts_lower(sequel) && !is_closed(text))
		return true;
	if (next->join == JOIN_HARD || text.len > MAX_WRAP_BYTES ||
	    sequel.len > MAX_WRAP_BYTES ||
	    (sequel.len == 1 && sequel.ptr[0] == MARK))
		return false;

	/* A label opens a line of its own. */
	struct span label = {next->text.start,
			     next->text.start + phrase_find(sequel, 0, ":")};

	if (label.end < next->text.end &&
	    (document_is_emphasised(document, label) ||
	     (phrase_is_capitalised(sequel) &&
	      phrase_count_words(document_text(document, label), 3) < 3)))
		return false;

	/* A long link can fill a line that has few words. */
	size_t written = traced_offset(&document->text, next->text.end) -
			 traced_offset(&document->text, line->text.end);

	return is_closed(text) || is_wrapped(line) ||
	       (written > MAX_WRAP_BYTES && !line->ordinal) ||
	       phrase_is_function_word(phrase_word_before(text, text.len));
}

size_t layout_paragraph_end(const struct document *document, size_t first)
{
	size_t end = first + 1;

	while (document->lines.at[first].kind == LINE_PROSE &&
	       end < document->lines.len &&
	       continues(document, &document->lines.at[end]))
		end++;
	return end;
}
