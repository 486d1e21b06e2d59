#include "markdown/tokens.h"

#include "core/scan.h"
#include "markdown/brackets.h"
#include "markdown/markers.h"
#include "markdown/phrase.h"
#include "markdown/tags.h"
#include "text/sentences.h"

/* How far a closing "`", "$" or the like is looked for. */
#define MAX_INLINE_BYTES 600

/* ChatGPT's download: OPEN kind (PART argument)... CLOSE. */
#define WIDGET_OPEN "\xee\x88\x80"
#define WIDGET_CLOSE "\xee\x88\x81"
#define WIDGET_PART "\xee\x88\x82"

/* The offset of `closing` soon after `at` and in its line, or NOT_FOUND. */
static size_t find_in_line(struct str text, size_t at, struct str closing)
{
	struct str near = str_slice(text, at, at + MAX_INLINE_BYTES);
	size_t found = str_find(near, closing);

	return found == NOT_FOUND || memchr(near.ptr, '\n', found) ? NOT_FOUND
								   : at + found;
}

static size_t at_lenticular(struct scanner *scanner, size_t at)
{
	size_t start = at + strlen("【");
	size_t close = find_in_line(scanner->text, start, STR("】"));

	if (close == NOT_FOUND)
		return 0;

	struct token token = {
		TOKEN_MARKER,
		.labels = scanner_keep_labels(
			scanner, str_slice(scanner->text, start, close))};

	if (span_is_empty(token.labels))
		return 0;
	close += strlen("】");
	token.words = scanner_keep_words(scanner, at, close);
	return scanner_add_token(scanner, at, close, token);
}

static size_t at_widget(struct scanner *scanner, size_t at)
{
	struct document *document = scanner->document;
	size_t start = at + strlen(WIDGET_OPEN);
	size_t close = find_in_line(scanner->text, start, STR(WIDGET_CLOSE));

	if (close == NOT_FOUND)
		return 0;

	struct str rest = str_slice(scanner->text, start, close);
	struct str kind = phrase_next_word(&rest);
	size_t end = close + strlen(WIDGET_CLOSE), kept = document->strings.len;

	if (str_ends(kind, "entity")) {
		struct scan items =
			scan_begin(str_from(rest, strlen(WIDGET_PART)));
		bool named = scan_next(&items);

		named = named && scan_next(&items);
		return scanner_replace(
			scanner, at, end,
			named ? scan_string(items.value, &scanner->scratch)
			      : STR(""));
	}
	for (struct str word;
	     str_ends(kind, "cite") && (word = phrase_next_word(&rest)).len;)
		if (str_starts(word, "turn"))
			buf_printf(&document->strings, "%.*s\n", STR_ARG(word));
	if (document->strings.len == kept)
		return scanner_replace(scanner, at, end, STR(""));
	return scanner_add_token(
		scanner, at, end,
		(struct token){TOKEN_MARKER,
			       .labels = document_since(document, kept)});
}

/* Not the power in "m²", "R²" or "10³". */
static size_t add_superscript(struct scanner *scanner, size_t at, size_t end,
			      struct str digits)
{
	struct str base = phrase_word_before(scanner->text, at);

	if (base.len && !script_is_unspaced(utf8_at(base, 0)) &&
	    (utf8_count(base) < 3 || ascii_is_digit(base.ptr[base.len - 1])) &&
	    !phrase_is_year(base))
		return 0;

	struct token token = {TOKEN_MARKER, .tentative = true,
			      .labels = scanner_keep_labels(scanner, digits)};

	if (span_is_empty(token.labels))
		return 0;
	token.words = document_keep(
		scanner->document, scanner->text.ptr[at] == '<'
					   ? digits
					   : str_slice(scanner->text, at, end));
	token.tentative = scanner->text.ptr[at] != '<';
	return scanner_add_token(scanner, at, end, token);
}

static size_t at_wide(struct scanner *scanner, size_t at)
{
	struct str rest = str_from(scanner->text, at);

	if (str_starts(rest, "【"))
		return at_lenticular(scanner, at);
	if (str_starts(rest, WIDGET_OPEN))
		return at_widget(scanner, at);
	scanner->scratch.len = 0;

	size_t end = at + marker_superscript(rest, &scanner->scratch);

	if (end == at || utf8_before(scanner->text, at) == U'⁻')
		return end + (end == at);
	add_superscript(scanner, at, end, buf_str(&scanner->scratch));
	return end;
}

static size_t add_url(struct scanner *scanner, struct span whole,
		      struct span url)
{
	struct span kept = scanner_keep_url(scanner, url);

	return scanner_add_token(
		scanner, whole.start, whole.end,
		(struct token){TOKEN_URL, .url = kept, .words = kept});
}

/* A marker, or else a power, an ordinal's ending or markers in brackets. */
static size_t at_superscript(struct scanner *scanner, size_t at,
			     const struct tag *tag)
{
	struct str inside = span_text(scanner->text, tag->inside);
	bool bracketed = phrase_find(inside, 0, "[") < inside.len;
	bool is_power = !bracketed && !ascii_is_alpha(str_at(inside, 0));
	size_t end =
		bracketed ? 0 : add_superscript(scanner, at, tag->end, inside);

	if (end)
		return end;
	return scanner_replace(scanner, at, tag->inside.start,
			       is_power ? STR("^") : STR(""));
}

static size_t at_anchor(struct scanner *scanner, size_t at,
			const struct tag *tag)
{
	struct link link = {tag->inside, tag->address, tag->end};
	size_t end = brackets_add_link(scanner, at, &link);

	if (end)
		return end;
	return scanner_replace(scanner, at,
			       tag->inside.start ? tag->inside.start : tag->end,
			       STR(""));
}

static size_t at_angle(struct scanner *scanner, size_t at)
{
	struct str text = scanner->text;

	if (link_is_address(str_from(text, at + 1))) {
		size_t end = phrase_find(text, at + 1, "<> \n");
		if (str_at(text, end) == '>')
			return add_url(scanner, (struct span){at, end + 1},
				       (struct span){at + 1, end});
	}

	struct tag tag = tag_read(text, at, &scanner->unclosed);

	switch (tag.kind) {
	case TAG_NONE:
		return scanner_replace(scanner, at, at + 1, STR("\\<"));
	case TAG_BREAK:
		return scanner_replace(scanner, at, tag.end,
				       (struct str){(char[]){BREAK}, 1});
	case TAG_CELL:
		return scanner_replace(scanner, at, tag.end,
				       (struct str){(char[]){CELL}, 1});
	case TAG_ROW:
		return scanner_replace(scanner, at, tag.end, STR("\n"));
	case TAG_SUPERSCRIPT:
		return at_superscript(scanner, at, &tag);
	case TAG_LINK:
		return at_anchor(scanner, at, &tag);
	default:
		return scanner_replace(scanner, at, tag.end, STR(""));
	}
}

/* Code is passed over, unless it only dresses up markers: `[9]`. */
static size_t at_backtick(struct scanner *scanner, size_t at)
{
	struct str text = scanner->text;
	size_t start = phrase_skip(text, at, "`");
	size_t close = find_in_line(text, start, str_slice(text, at, start));

	if (close == NOT_FOUND)
		return start;

	struct str code = str_slice(text, start, close);
	size_t end = close + start - at;

	if (!str_starts(code, "[") || !str_ends(code, "]") ||
	    str_find(code, STR(", ")) != NOT_FOUND)
		return end;

	struct token token = {TOKEN_MARKER,
			      .labels = scanner_keep_labels(scanner, code)};

	if (span_is_empty(token.labels))
		return end;
	token.words = scanner_keep_words(scanner, start, close);
	return scanner_add_token(scanner, at, end, token);
}

/* Math is passed over. Where it has lines to itself it is dropped, like code.
 */
static size_t at_dollar(struct scanner *scanner, size_t at)
{
	struct str text = scanner->text;
	bool display = str_at(text, at + 1) == '$';
	size_t indent = phrase_skip_back(text, at, " ");

	if (display && (!indent || text.ptr[indent - 1] == '\n')) {
		struct str body = str_slice(text, at + 2,
					    at + 4 * (size_t)MAX_INLINE_BYTES);
		size_t close = str_find(body, STR("$$"));

		if (close < str_find(str_slice(body, 0, close), STR("\n\n")))
			return scanner_replace(scanner, at, at + close + 4,
					       STR(""));
	}

	size_t start = at + 1 + display;
	size_t close = find_in_line(text, start, str_slice(text, at, start));

	if (close == NOT_FOUND || strchr("0123456789 ", str_at(text, start)) ||
	    strchr(" (", text.ptr[close - 1]) ||
	    ascii_is_digit(str_at(text, close + 1)) ||
	    str_find(str_slice(text, start, close), STR("://")) != NOT_FOUND ||
	    ascii_is_upper(str_at(text, at - 1)))
		return start;
	return close + 1 + display;
}

static size_t at_word(struct scanner *scanner, size_t at)
{
	struct document *document = scanner->document;
	struct str rest = str_from(scanner->text, at);
	size_t length = link_url_length(rest), kept = document->strings.len;

	if (length)
		return add_url(scanner, (struct span){at, at + length},
			       (struct span){at, at + length});
	length = link_identifier(rest, &document->strings);
	if (!length)
		return 0;

	struct token token = {TOKEN_IDENTIFIER,
			      .url = document_since(document, kept)};

	token.words = scanner_keep_words(scanner, at, at + length);
	return scanner_add_token(scanner, at, at + length, token);
}

/* Whether a rule may apply, where a byte's bits meet those of the next. */
enum {
	ALWAYS = 1,
	THEN_T = 2,  /* http, ftp */
	THEN_W = 4,  /* www */
	THEN_O = 8,  /* doi */
	THEN_R = 16, /* arXiv */
	THEN_M = 32, /* PMID */
};

#define EITHER_CASE(letter, bits)                                              \
	[letter] = (bits), [(letter) - 'a' + 'A'] = (bits)

static const unsigned char first_bytes[256] = {
	['['] = ALWAYS,		  [']'] = ALWAYS,
	['\\'] = ALWAYS,	  ['<'] = ALWAYS,
	['`'] = ALWAYS,		  ['$'] = ALWAYS,
	[0xc2] = ALWAYS,	  [0xe2] = ALWAYS,
	[0xe3] = ALWAYS,	  [0xee] = ALWAYS,
	EITHER_CASE('h', THEN_T), EITHER_CASE('f', THEN_T),
	EITHER_CASE('w', THEN_W), EITHER_CASE('d', THEN_O),
	EITHER_CASE('a', THEN_R), EITHER_CASE('p', THEN_M),
};

static const unsigned char second_bytes[256] = {
	EITHER_CASE('t', THEN_T), EITHER_CASE('w', THEN_W),
	EITHER_CASE('o', THEN_O), EITHER_CASE('r', THEN_R),
	EITHER_CASE('m', THEN_M),
};

static size_t apply_rule(struct scanner *scanner, size_t at)
{
	struct str text = scanner->text;
	char next = str_at(text, at + 1);
	size_t end;

	switch (text.ptr[at]) {
	case '[':
		return brackets_read(scanner, at);
	case ']':
		/* cmark would make a link or a definition, and drop its text.
		 */
		if (next != '(' && next != ':')
			return 0;
		return scanner_replace(scanner, at, at + 1, STR("\\]"));
	case '\\':
		end = next == '[' ? brackets_read(scanner, at) : 0;
		return end || !strchr("[]\\<`$", next) ? end : at + 2;
	case '<':
		return at_angle(scanner, at);
	case '`':
		return at_backtick(scanner, at);
	case '$':
		return at_dollar(scanner, at);
	default:
		if (text.ptr[at] & 0x80)
			return at_wide(scanner, at);
		if (ascii_is_alpha(str_at(text, at - 1)) && text.ptr[at] != 'h')
			return 0;
		return at_word(scanner, at);
	}
}

void tokens_take(struct document *document, const struct traced *folded,
		 struct traced *markdown)
{
	struct str text = traced_str(folded);
	struct scanner scanner = {document, folded, text, markdown};

	brackets_find_definitions(&scanner);
	for (size_t at = 0; at < text.len;) {
		bool may_apply =
			first_bytes[(unsigned char)text.ptr[at]] &
			(second_bytes[(unsigned char)str_at(text, at + 1)] |
			 ALWAYS);
		size_t end = may_apply ? apply_rule(&scanner, at) : 0;

		at = end ? end : at + 1;
	}
	scanner_replace(&scanner, text.len, text.len, STR(""));
	intern_release(&scanner.defined);
	buf_release(&scanner.scratch);
}
