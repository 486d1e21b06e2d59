/* The structure that plain text has only to the eye. */
#include "markdown/stages.h"

#include <utf8proc.h>

#include "markdown/works.h"
#include "text/phrase.h"
#include "text/sentences.h"
#include "text/wordlist.h"

/* Text that a program has wrapped keeps between these widths. */
#define MIN_WRAP_BYTES 45
#define MAX_WRAP_BYTES 120
#define MAX_TITLE_BYTES 160
#define MAX_PLAIN_TITLE_WORDS 14
#define MAX_DIAGRAM_KEYWORD_BYTES 100
#define FIRST_YEAR 1900

/* Mermaid's kinds. */
static const char diagrams[] =
	"|graph|flowchart|gantt|timeline|pie|mindmap|sequencediagram|"
	"classdiagram|statediagram|erdiagram|quadrantchart|xychart|journey|";

static struct str text_of(const struct document *document,
			  const struct line *line)
{
	return document_text(document, line->text);
}

/* "• ", "3. " or "3) " that cmark did not take for a list. */
static void take_item_prefix(const struct document *document, struct line *line)
{
	struct str text = text_of(document, line);
	size_t end = 0, number = phrase_number(text, &end);

	if (!end && (end = phrase_any_at(text, 0, "•◦▪▫‣●○■·・⁃")))
		line->depth++;
	else if (end && number < FIRST_YEAR && !line->ordinal &&
		 phrase_any_at(text, end++, ".)") &&
		 phrase_any_at(text, end, " \t\1"))
		line->ordinal = number;
	else
		return;
	line->opens_item = line->depth > 0;
	line->join = JOIN_NONE;
	line->text.start += phrase_skip(text, end, " \t");
}

/* Whether a sentence ends it, perhaps with a marker of any kind after. */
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
	size_t width = span_length(line->text);

	return width >= MIN_WRAP_BYTES && width <= MAX_WRAP_BYTES;
}

/* The level of a line of prose that serves as a heading, or 0. */
static size_t level_of(const struct document *document, const struct line *line)
{
	const struct line *next = line + 1;
	struct str text = text_of(document, line),
		   last = phrase_word_before(text, text.len);

	if (next->kind == LINE_END || line->opens_item || !text.len ||
	    text.len > MAX_TITLE_BYTES || !is_open(text) ||
	    (next->join && starts_lower(text_of(document, next))) ||
	    (starts_lower(last) && phrase_is_function_word(last)) ||
	    works_is_numbered_note(text))
		return 0;
	if (document_is_emphasised(document, line->text))
		return line->depth ? 0 : LEVEL_BOLD;
	if (next->kind != LINE_PROSE ||
	    phrase_any_before(text, text.len, ":：") || starts_lower(text) ||
	    sentence_length(text) < text.len ||
	    (line->depth && line->join == JOIN_NONE) ||
	    (next->join && is_wrapped(line) &&
	     span_length(next->text) <= MAX_WRAP_BYTES) ||
	    phrase_has_words(text, MAX_PLAIN_TITLE_WORDS))
		return 0;
	return span_length(next->text) > MAX_WRAP_BYTES ||
			       line == document->lines.at
		       ? LEVEL_PLAIN
		       : 0;
}

static void refine_kind(struct document *document, size_t index)
{
	struct line *line = &document->lines.at[index];
	struct str text = text_of(document, line);

	/* A rule right under a paragraph makes a heading of it for cmark. */
	if (line->kind == LINE_HEADING &&
	    (line->join || line[1].join ||
	     (text.len > MAX_TITLE_BYTES && !is_open(text))))
		line->kind = LINE_PROSE;
	if (line->kind != LINE_PROSE)
		return;
	if (text.len && memchr(text.ptr, CELL, text.len)) {
		line->kind = LINE_ROW;
		line->join = index && line[-1].kind == LINE_ROW ? JOIN_HARD
								: JOIN_NONE;
	} else if ((line->level = level_of(document, line))) {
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
static void drop_diagram(const struct document *document, struct line *line)
{
	struct str text = text_of(document, line);
	struct line *last = line;

	if (text.len > MAX_DIAGRAM_KEYWORD_BYTES || !layout_opens_diagram(text))
		return;
	while (!last[1].opens_item && last[1].kind != LINE_HEADING &&
	       is_indented(document, last + 1))
		last++;
	for (struct line *at = line; last > line && at <= last; at++)
		*at = (struct line){LINE_RULE, .level = LEVEL_CODE,
				    .depth = at->depth};
}

bool layout_opens_diagram(struct str text)
{
	struct str word = phrase_word_at(text, 0);

	return starts_lower(word) && wordlist_has(diagrams, word);
}

/* The number of a marker; 0 for any other token, and for none. */
static size_t number_of(const struct document *document,
			const struct token *token)
{
	if (!token || token->kind != TOKEN_MARKER)
		return 0;
	return phrase_number(document_string(document, token->labels),
			     &(size_t){0});
}

/*
 * Where the next entry starts in "Sources: [1] URL" or "[1] URL [2] URL", or
 * else the line ends.
 */
static size_t next_entry(const struct document *document, struct span line)
{
	struct span rest = line;
	const struct token *token = document_next_token(document, &rest);
	size_t number = number_of(document, token), urls = 0;
	struct span title = {line.start, rest.start - 1};

	if (number == 1 &&
	    works_is_list_title(document_text(document, title))) {
		token = document_first_token(document, rest);
		return token && token->kind != TOKEN_MARKER ? title.end
							    : line.end;
	}
	if (!number || !span_is_empty(title))
		return line.end;
	while ((token = document_next_token(document, &rest)) &&
	       token->kind != TOKEN_MARKER)
		urls++;
	return urls && number_of(document, token) == number + 1 &&
			       document_first_token(document, rest)
		       ? rest.start - 1
		       : line.end;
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
			line.text.end = lines[i].text.end;
			line.text.end = next_entry(document, line.text);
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
	vec_push(&document->lines, (struct line){LINE_END});
	document->lines.len--;
	for (size_t i = 0; i < document->lines.len; i++) {
		struct line *line = &document->lines.at[i];

		line->text = span_of(
			traced_str(&document->text),
			phrase_trim(text_of(document, line), " \3", " \t\3"));
		if (line->kind == LINE_PROSE)
			take_item_prefix(document, line);
	}
	for (size_t i = 0; i < document->lines.len; i++) {
		drop_diagram(document, &document->lines.at[i]);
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
	if (next->join == JOIN_ALWAYS ||
	    (starts_lower(sequel) && !is_closed(text)))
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
	      !phrase_has_words(document_text(document, label), 3))))
		return false;

	/* A long link can fill a line that has few words. */
	size_t written = traced_offset(&document->text, next->text.end) -
			 traced_offset(&document->text, line->text.end);

	return is_closed(text) || is_wrapped(line) ||
	       (written > MAX_WRAP_BYTES && !line->ordinal) ||
	       phrase_is_function_word(phrase_word_before(text, text.len));
}

const struct line *layout_paragraph_last(const struct document *document,
					 const struct line *first)
{
	while (continues(document, first + 1))
		first++;
	return first;
}
