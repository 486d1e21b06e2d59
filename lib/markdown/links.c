#include "markdown/links.h"

#include <ctype.h>

#include "text/pattern.h"
#include "text/phrase.h"
#include "text/wordlist.h"

#define MAX_BRACKET_DEPTH 4
#define MAX_HOST_BYTES 100
#define MAX_IDENTIFIER 40

bool link_is_address(struct str text)
{
	return wordlist_prefix("|https://|http://|ftp://|www.|", text);
}

bool link_is_upload(struct str destination)
{
	return wordlist_prefix(
		"|file://|file-service://|sediment://|attachment://|",
		destination);
}

/* Where a destination must have ended: at the line's end or the next link. */
static size_t destination_bound(struct str text, size_t at)
{
	while (at < text.len && text.ptr[at] != '\n' &&
	       (text.ptr[at] != ']' || str_at(text, at + 1) != '('))
		at++;
	return at;
}

/* The ")" that balances, or else the first. */
static size_t closing_parenthesis(struct str text, size_t at)
{
	size_t depth = 1, first = NOT_FOUND;

	for (; at < text.len; at++) {
		at += text.ptr[at] == '\\';
		depth += str_at(text, at) == '(';
		if (str_at(text, at) != ')')
			continue;
		if (!--depth)
			return at;
		first = MIN(first, at);
	}
	return first;
}

/*
 * ChatGPT's "([Title](URL#:~:text=words))" quotes the page, whose parentheses
 * need not balance. The pair that closes link and citation is the surer sign.
 */
static size_t closing_of_quotation(struct str text, size_t start, size_t close)
{
	if (phrase_any_at(text, close + 1, "),;"))
		return close;

	struct str rest = str_from(text, start);
	size_t pair = str_find(rest, STR("))"));

	if (pair == NOT_FOUND ||
	    str_find(str_slice(rest, 0, pair), STR("#:~:")) == NOT_FOUND)
		return close;
	while (str_at(rest, pair + 2) == ')')
		pair++;
	return start + pair;
}

/* Leaves out the space, the angle brackets and the title around a URL. */
static struct str bare_destination(struct str written)
{
	/* A quotation from the page may hold any of these. */
	static struct pattern before_title = {
		"^\\S+?(?=[,;]? [\"'(]|[,;>] )|^.*?>(?= \")"};
	struct str url = phrase_trim(written, " <", " >");
	size_t space = str_find(url, STR(" "));
	struct match match;

	if (space != NOT_FOUND &&
	    (str_find(url, STR("#:~:")) > space || str_ends(url, "\"")) &&
	    pattern_find(&before_title, url, 0, &match))
		return phrase_trim(match.group[0], "", ">");
	return url;
}

/* `at` is just inside the "(". */
static bool read_destination(struct str text, size_t at, bool in_parentheses,
			     struct link *link)
{
	size_t bound = destination_bound(text, at);
	bool doubled = str_at(text, at) == '[' && str_at(text, bound) == ']' &&
		       link_is_address(str_from(text, at + 1));

	/* "[Title]([URL](URL))" */
	if (doubled) {
		at = bound + 2;
		bound = destination_bound(text, at);
	}
	text = str_slice(text, 0, bound);

	size_t close = closing_parenthesis(text, at);

	if (close == NOT_FOUND)
		return false;
	if (in_parentheses)
		close = closing_of_quotation(text, at, close);
	link->destination =
		span_of(text, bare_destination(str_slice(text, at, close)));
	link->end = close + 1 + (doubled && str_at(text, close + 1) == ')');
	return true;
}

/* Exports escape any bracket or none, so escaped ones count like the rest. */
bool link_read(struct str text, size_t at, struct link *link)
{
	bool escaped = text.ptr[at] == '\\';
	bool wrapped = false, in_parentheses = str_at(text, at - 1) == '(';
	size_t depth = 1, plain_depth = !escaped, start = at + 1 + escaped;

	*link = (struct link){0};
	for (at = start; at < text.len; at++) {
		char c = text.ptr[at];

		/* A link's text may be wrapped, but stays in its paragraph. */
		if (c == '\n' &&
		    (wrapped || strchr("\n|#`", str_at(text, at + 1))))
			break;
		wrapped |= c == '\n';

		if (c != '[' && c != ']')
			continue;

		bool plain = text.ptr[at - 1] != '\\';

		if (c == '[') {
			plain_depth += plain;
			if (link->end || ++depth > MAX_BRACKET_DEPTH)
				break;
			continue;
		}
		depth -= depth > 0;
		plain_depth -= plain && plain_depth;

		struct link found = {{start, at - !plain}, .end = at + 1};

		if (str_at(text, at + 1) == '(' &&
		    !(depth && (plain_depth || escaped)))
			found.has_destination = read_destination(
				text, at + 2, in_parentheses, &found);
		if (found.has_destination || (!depth && !link->end))
			*link = found;
		/* After "[a\]" a link's text may still go on. */
		if (found.has_destination || (!depth && (plain || escaped)))
			break;
	}
	return link->end > 0;
}

static bool ends_url(struct str text, size_t at)
{
	size_t next = at;
	int32_t c = utf8_next(text, &next);

	if (c < 0x80)
		return c <= ' ' || strchr("<>\"`|", c) ||
		       (c == '[' && str_at(text, next) != ']') ||
		       (c == ']' && text.ptr[at - 1] != '[') ||
		       (strchr(",;", c) &&
			link_is_address(str_from(text, next)));
	if ((c >= 0x2014 && c <= 0x303f) || (c >= 0xe000 && c <= 0xffef))
		return true;
	/* Chinese may follow with no space, but may be part of the path too. */
	return script_is_unspaced(c) && ascii_is_alnum(text.ptr[at - 1]) &&
	       utf8_count(str_slice(text, at - MIN(at, 24), at)) == MIN(at, 24);
}

/* Up to the space or punctuation that belongs to the sentence instead. */
static size_t unspaced_length(struct str text)
{
	size_t at = 1, depth = 0;

	for (; at < text.len; at++) {
		char c = text.ptr[at];

		if (ascii_is_alnum(c) || utf8_is_continuation(c))
			continue;
		if (ends_url(text, at) || (c == ')' && !depth--))
			break;
		if (c == '(' && link_is_address(str_from(text, at + 1)))
			break;
		depth += c == '(';
	}
	return phrase_skip_back(text, at, ".,;:!?*'\\(");
}

size_t link_url_length(struct str text)
{
	struct str start = str_slice(text, 0, MAX_HOST_BYTES);
	size_t slash = phrase_find(start, 0, "/ \n");

	/* "www.example.org" with no path is a name, not a page. */
	if (str_at(start, slash) != '/')
		return 0;

	size_t length = unspaced_length(text);

	return slash + 1 + (str_at(text, slash + 1) == '/') < length ? length
								     : 0;
}

void link_add_unescaped(struct buf *out, struct str written, bool is_text)
{
	char *to = buf_reserve(out, written.len);

	for (size_t at = 0; at < written.len; at++) {
		char c = written.ptr[at];

		if (c == '\\' &&
		    ispunct((unsigned char)str_at(written, at + 1)))
			c = written.ptr[++at];
		else if (c == '\r' || (is_text && (c == '*' || c == '`')))
			continue;
		if (c == '\n' || c == '\t')
			c = ' ';
		if (c != ' ' || to == out->ptr + out->len || to[-1] != ' ')
			*to++ = c;
		if (c == '&' && str_starts(str_from(written, at), "&amp;"))
			at += strlen("amp;");
	}
	out->len = (size_t)(to - out->ptr);
}

/* "example.org/a", but not "docs/a.md" or "../a". */
static bool lacks_scheme(struct str written)
{
	size_t slash = phrase_find(written, 0, "/:");
	struct str domain = phrase_word_before(written, slash);

	return str_starts(written, "www.") ||
	       (str_at(written, slash) == '/' && domain.len > 1 &&
		ascii_is_alpha(domain.ptr[0]) && slash > domain.len + 1 &&
		written.ptr[slash - domain.len - 1] == '.');
}

void link_add_address(struct buf *out, struct str written)
{
	if (lacks_scheme(written))
		buf_puts(out, "https://");
	else if (link_identifier(written, out) || link_is_upload(written) ||
		 !str_starts(str_from(written, phrase_word_at(written, 0).len),
			     "://"))
		return;
	link_add_unescaped(out, written, false);
}

/* Group 1 is the identifier. A DOI runs on as a URL does. */
static struct {
	const char *name, *resolver;
	struct pattern rest;
} identifiers[] = {
	{"doi",
	 "https://doi.org/",
	 {"^(?:\\.org/|[:：]? ?)(10\\.\\d{4,}/\\S)"}},
	{"arxiv",
	 "https://arxiv.org/abs/",
	 {"^(?:\\.org/abs/|[:：]? "
	  "?)(\\d{4}\\.\\d{4,}(?:v\\d+)?|[a-zA-Z.-]{2,20}/\\d{7})"}},
	{"pmid", "https://pubmed.ncbi.nlm.nih.gov/", {"^[:：]? ?(\\d{4,})"}},
	{"pmcid",
	 "https://pmc.ncbi.nlm.nih.gov/articles/",
	 {"^[:：]? ?(PMC\\d{4,})"}},
};

size_t link_identifier(struct str text, struct buf *url)
{
	for (size_t i = 0; i < COUNT(identifiers); i++) {
		struct str rest = str_from(text, strlen(identifiers[i].name));
		struct match match;

		if (!str_starts_nocase(text, identifiers[i].name) ||
		    !pattern_find(&identifiers[i].rest,
				  utf8_head(rest, MAX_IDENTIFIER), 0, &match))
			continue;

		struct span found = span_of(text, match.group[1]);

		if (strcmp(identifiers[i].name, "doi") == 0)
			found.end =
				found.start +
				unspaced_length(str_from(text, found.start));
		buf_puts(url, identifiers[i].resolver);
		link_add_unescaped(url, span_text(text, found), false);
		return found.end;
	}
	return 0;
}
