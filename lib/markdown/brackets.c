/* The scanner's rules for square brackets: markers, links and images. */
#include "markdown/scanner.h"

#include "text/phrase.h"
#include "text/wordlist.h"

#define MAX_LABEL_BYTES 100

/* After "the" and one of these, bracketed numbers are data. */
static const char data_words[] = "|range|interval|shape|array|vector|";

/* The label as the source list will know it, until the next use of scratch. */
static struct str spell_label(struct scanner *scanner, struct str label)
{
	struct buf *spelled = &scanner->document->scratch;

	label = str_slice(str_trim(label), 0, MAX_LABEL_BYTES);
	spelled->len = 0;
	for (size_t i = 0; i < label.len; i++)
		buf_putc(spelled, ascii_lower(label.ptr[i]));
	buf_putc(spelled, '\n');
	return buf_str(spelled);
}

/* A token for labels that lines define: "words", or "S1, S2". Else none. */
static struct token defined_token(struct scanner *scanner, struct str labels)
{
	struct document *document = scanner->document;
	struct token token = {0};
	size_t kept = document->strings.len;
	bool whole = map_find(&scanner->defined,
			      spell_label(scanner, labels)) != NOT_FOUND;

	while (labels.len) {
		struct str label = spell_label(
			scanner, str_cut(&labels, whole ? '\0' : ','));
		size_t kind = map_find(&scanner->defined, label);

		if (kind == NOT_FOUND)
			return (struct token){0};
		buf_add(&document->strings, label);
		token.kind = (enum token_kind)kind;
	}
	token.labels = document_since(document, kept);
	return token;
}

/* "[label]: URL" defines a link, and "- [S1] Title URL" a marker. */
void brackets_find_definitions(struct scanner *scanner)
{
	for (struct str rest = scanner->text; rest.len;) {
		struct str line =
			phrase_trim(str_cut(&rest, '\n'), " \t-*", "");

		if (str_at(line, 0) != '[' || str_at(line, 1) == '^')
			continue;

		struct str label = str_from(str_cut(&line, ']'), 1);
		bool is_link = str_starts(line, ":") &&
			       link_is_address(phrase_trim(line, ": \t<", ""));

		if (is_link || (ascii_is_alpha(str_at(label, 0)) &&
				ascii_is_digit(str_at(label, label.len - 1)) &&
				phrase_any_at(line, 0, " *:") &&
				str_find(line, STR("://")) != NOT_FOUND))
			map_slot(&scanner->defined, spell_label(scanner, label),
				 is_link ? TOKEN_LINK : TOKEN_MARKER);
	}
}

size_t brackets_add_link(struct scanner *scanner, size_t at,
			 const struct link *link)
{
	struct str inside = str_trim(span_text(scanner->text, link->inside));
	struct token token = {TOKEN_LINK, .url = scanner_keep_url(
						  scanner, link->destination)};

	token.labels = markers_keep(scanner, inside);
	if (!span_is_empty(token.labels))
		token.kind = TOKEN_MARKER;
	else if (link_is_upload(span_text(scanner->text, link->destination)))
		token.kind = TOKEN_LINK;
	else if (span_is_empty(token.url))
		return 0;
	else if (!inside.len || link_is_address(inside) ||
		 str_starts(inside, "!["))
		token.kind = TOKEN_URL;

	bool bare_number = token.kind == TOKEN_MARKER &&
			   ascii_is_digit(inside.ptr[0]) &&
			   str_at(scanner->text, link->inside.end) == ']';
	struct span words = {link->inside.start - bare_number,
			     link->inside.end + bare_number};

	/* "oai_citation:1‡Reuters" */
	if (str_starts(inside, "oai_citation") &&
	    str_find(inside, STR("‡")) != NOT_FOUND) {
		words.start = phrase_find(scanner->text, words.start, "‡") +
			      strlen("‡");
		token.badge = true;
	}
	token.words =
		token.kind == TOKEN_URL
			? token.url
			: scanner_keep_words(scanner, words.start, words.end);
	return scanner_add_token(scanner, at, link->end, token);
}

/* "x[1] = 2", "a[1].b", "in the range [1, 9]". */
static bool is_subscript(struct str text, size_t start, size_t end)
{
	size_t before = phrase_skip_back(text, start, " ");
	size_t after = phrase_skip(text, end, " \\");

	if (str_at(text, after) == '=' || phrase_any_before(text, before, "=∈"))
		return true;

	struct str noun = phrase_word_before(text, before);

	return memchr(text.ptr + start, ',', end - start) &&
	       wordlist_has(data_words, noun) &&
	       str_ends(str_slice(text, 0, before - noun.len), "he ");
}

static bool bare_brackets_at(struct str text, size_t at, struct link *link)
{
	return str_at(text, at) == '[' && link_read(text, at, link) &&
	       !link->has_destination;
}

/* "[1]-[3]" is one range. */
static struct span keep_range(struct scanner *scanner, struct link *link)
{
	struct str text = scanner->text;
	struct buf *range = &scanner->document->scratch;
	struct link last;
	size_t next = link->end + phrase_any_at(text, link->end, "-–");

	if (next > link->end && bare_brackets_at(text, next, &last)) {
		range->len = 0;
		buf_printf(range, "%.*s-%.*s",
			   STR_ARG(span_text(text, link->inside)),
			   STR_ARG(span_text(text, last.inside)));

		struct span labels = markers_keep(scanner, buf_str(range));

		if (!span_is_empty(labels)) {
			link->end = last.end;
			return labels;
		}
	}
	return markers_keep(scanner, span_text(text, link->inside));
}

/* "[words][label]", "[label][]" and "[label]", where the label is defined. */
static size_t add_reference_link(struct scanner *scanner, size_t at,
				 struct link link)
{
	struct str text = scanner->text, label = span_text(text, link.inside);
	struct link second;

	if (bare_brackets_at(text, link.end, &second) &&
	    map_find(&scanner->defined, spell_label(scanner, label)) !=
		    TOKEN_MARKER) {
		if (!span_is_empty(second.inside))
			label = span_text(text, second.inside);
		link.end = second.end;
	}

	struct token token = defined_token(scanner, label);

	if (span_is_empty(token.labels))
		return 0;
	if (str_at(text, link.end) == ':' && (!at || text.ptr[at - 1] == '\n'))
		token.kind = TOKEN_MARKER;
	token.words =
		scanner_keep_words(scanner, link.inside.start, link.inside.end);
	return scanner_add_token(scanner, at, link.end, token);
}

/* Not the "(2020)" or "(see above)" that may happen to follow a bracket. */
static bool is_destination(struct str text)
{
	return link_is_address(text) || link_is_upload(text) ||
	       str_starts(text, "#") ||
	       (phrase_find(text, 0, " ") == text.len &&
		(phrase_find(text, 0, "/:") < text.len ||
		 str_ends(text, ".md")));
}

static size_t read_link(struct scanner *scanner, size_t at,
			const struct link *link)
{
	struct str inside = span_text(scanner->text, link->inside);

	/* "floats![1](URL)" is an exclamation, not an image. */
	if (str_at(scanner->text, at - 1) == '!' && at > scanner->copied &&
	    span_is_empty(markers_keep(scanner, inside)))
		return scanner_replace(scanner, at - 1, link->end, STR(""));

	size_t end = brackets_add_link(scanner, at, link);

	/* A link within the report cites nothing, and leaves its words. */
	return end ? end : scanner_leave(scanner, at, link->inside, link->end);
}

size_t brackets_read(struct scanner *scanner, size_t at)
{
	struct str text = scanner->text;
	struct link link;

	if (!link_read(text, at, &link))
		return 0;
	if (link.has_destination &&
	    (str_at(text, at - 1) == '!' ||
	     is_destination(span_text(text, link.destination))))
		return read_link(scanner, at, &link);
	link.end = phrase_skip(text, link.inside.end, "\\") + 1;

	struct token token = {TOKEN_MARKER,
			      .labels = keep_range(scanner, &link)};

	if (span_is_empty(token.labels))
		return add_reference_link(scanner, at, link);
	if (is_subscript(text, at, link.end))
		return 0;
	token.words = scanner_keep_words(scanner, at, link.end);
	return scanner_add_token(scanner, at, link.end, token);
}
