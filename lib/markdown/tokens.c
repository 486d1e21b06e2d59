/* The rules that take what cites, or is not text, out of the Markdown. */
#include "markdown/stages.h"

#include <pthread.h>
#include <utf8proc.h>

#include "markdown/scanner.h"
#include "text/pattern.h"
#include "text/phrase.h"
#include "text/wordlist.h"

/* Where a rule's pattern matched: all of it, and its first two groups. */
struct hit {
	size_t start, end;
	struct span first, second;
	const char *with; /* the rule's */
};

static size_t pass(struct scanner *scanner, const struct hit *hit)
{
	(void)scanner;
	return hit->end;
}

static size_t replace(struct scanner *scanner, const struct hit *hit)
{
	return scanner_replace(scanner, hit->start, hit->end,
			       str_of(hit->with));
}

static size_t escape(struct scanner *scanner, const struct hit *hit)
{
	return scanner_replace(scanner, hit->start, hit->start, STR("\\")) + 1;
}

static size_t leave_words(struct scanner *scanner, const struct hit *hit)
{
	return scanner_leave(scanner, hit->start, hit->first, hit->end);
}

static size_t read_brackets(struct scanner *scanner, const struct hit *hit)
{
	return brackets_read(scanner, hit->start);
}

static size_t add_link(struct scanner *scanner, const struct hit *hit)
{
	struct link link = {hit->second, hit->first, hit->end};

	return brackets_add_link(scanner, hit->start, &link);
}

static size_t add_marker(struct scanner *scanner, const struct hit *hit)
{
	struct str inside = span_text(scanner->text, hit->first);
	struct token token = {TOKEN_MARKER,
			      .labels = markers_keep(scanner, inside)};

	token.words = scanner_keep_words(scanner, hit->start, hit->end);
	return scanner_add_token(scanner, hit->start, hit->end, token);
}

/* A product's own name for a source, which no list in the report explains. */
static size_t add_unlisted(struct scanner *scanner, const struct hit *hit)
{
	static struct pattern name = {"turn\\d+[a-z_]+\\d+|^(?:\\w+:)?\\d+$"};
	struct document *document = scanner->document;
	struct str names = span_text(scanner->text, hit->first);
	struct token token = {TOKEN_MARKER};
	size_t kept = document->strings.len;

	for (struct match match = {0};
	     pattern_find(&name, names, match.end, &match);)
		buf_printf(&document->strings, "%s%.*s\n", hit->with,
			   STR_ARG(match.group[0]));
	token.labels = document_since(document, kept);
	return scanner_add_token(scanner, hit->start, hit->end, token);
}

/* "m²", "R²" and "10³", but not "in 2020³". */
static bool takes_power(struct str base)
{
	return base.len && !script_is_unspaced(utf8_at(base, 0)) &&
	       (utf8_count(base) < 3 ||
		ascii_is_digit(base.ptr[base.len - 1])) &&
	       !phrase_is_year(base);
}

static size_t add_superscript(struct scanner *scanner, const struct hit *hit)
{
	struct str raised = span_text(scanner->text, hit->first);
	struct token token = {TOKEN_MARKER};
	uint8_t *digits = NULL;

	if (!raised.len ||
	    takes_power(phrase_word_before(scanner->text, hit->start)))
		return 0;
	utf8proc_map((const uint8_t *)raised.ptr, (utf8proc_ssize_t)raised.len,
		     &digits, UTF8PROC_COMPAT | UTF8PROC_DECOMPOSE);
	token.tentative = scanner->text.ptr[hit->start] != '<';
	token.labels = markers_keep(scanner, str_of((char *)digits));
	free(digits);
	if (token.tentative)
		raised = str_slice(scanner->text, hit->start, hit->end);
	token.words = document_keep(scanner->document, raised);
	return scanner_add_token(scanner, hit->start, hit->end, token);
}

static size_t add_url(struct scanner *scanner, const struct hit *hit)
{
	struct span url = scanner_keep_url(scanner, hit->first);

	return scanner_add_token(
		scanner, hit->start, hit->end,
		(struct token){TOKEN_URL, .url = url, .words = url});
}

static size_t add_bare_url(struct scanner *scanner, const struct hit *hit)
{
	size_t start = hit->first.start;
	size_t end = start + link_url_length(str_from(scanner->text, start));

	return add_url(scanner, &(struct hit){start, end, {start, end}});
}

static size_t add_identifier(struct scanner *scanner, const struct hit *hit)
{
	struct document *document = scanner->document;
	struct token token = {TOKEN_IDENTIFIER};
	size_t start = hit->start, kept = document->strings.len;
	size_t end = start + link_identifier(str_from(scanner->text, start),
					     &document->strings);

	if (ascii_is_alpha(str_at(scanner->text, start - 1)))
		return 0;
	token.url = document_since(document, kept);
	token.words = scanner_keep_words(scanner, start, end);
	return scanner_add_token(scanner, start, end, token);
}

/* clang-format off */
/* PCRE2 would first search far ahead for the pattern's last character. */
#define HERE(regex) {"(*NO_START_OPT)\\G(?:" regex ")"}
/* Stopping at the next opening too keeps a text of them linear. */
#define UP_TO(closing, opening) "(?>.*?(?=" closing "|" opening "))" closing
#define TAG(names) \
	HERE("(?i)</?(?:" names ")(?: [^<>=\\n]*+=[^<>\\n]*+| ?/?)>")

/* ChatGPT's download: OPEN kind (PART argument)... CLOSE. */
#define OPEN "\ue200"
#define CLOSE "\ue201"
#define PART "\ue202"
#define ARGUMENT "[^\\n" OPEN CLOSE PART "]*+"
#define ARGUMENTS "[^\\n" OPEN CLOSE "]*+"

#define RAISED "[⁰¹²³⁴-⁹]"

/* The first that applies is taken. With no pattern, the start is the match. */
static struct rule {
	const char *starts; /* a word list */
	size_t (*apply)(struct scanner *scanner, const struct hit *hit);
	struct pattern pattern;
	const char *with;
} rules[] = {
	/* What no reader sees: front matter, anchors, comments, thinking. */
	{"|---\n|", replace, HERE("\\A---\\n[\\w-]+:.{0,4000}?\\n---(?=\\n)")},
	{"|[cite_|\\[cite|[span_|\\[span|", replace,
	 HERE("\\\\?\\[(?:cite\\\\?_start\\\\?]|"
	      "span\\\\?_\\d+\\\\?]\\((?:start|end)\\\\?_span\\))")},
	{"|<!--|<think|<style>|<span s|<div s|", replace,
	 HERE("<!--" UP_TO("-->", "<!--") "|"
	      "<(think|thinking|style)>" UP_TO("</\\1>", "<\\1>") "|"
	      "<(span|div) style=\"display: ?none" UP_TO("</\\2>", "<\\2 style"))},

	/* Math with lines to itself is dropped, like code. */
	{"|$$|\\[\n|", replace,
	 HERE("(?<![^\\n ])(?<!\\S )(?:\\$\\$(?>.{0,2400}?(?=\\$\\$|\\n\\n))\\$\\$|"
	      "\\\\\\[(?>.{0,2400}?(?=\\\\[][]|\\n\\n))(?<=\\s)\\\\])")},

	{"|[|\\[|", read_brackets},
	{"|https://|http://|ftp://|www.|", add_bare_url},
	{"|source: |sources: |来源：|", add_bare_url,
	 HERE("[^ ：]++[ ：]((?:[a-z\\d-]{1,63}\\.){1,4}[a-z]{2,6}/)")},
	{"|<http|<ftp|<www.|", add_url, HERE("<([^<> \\n]++)>")},
	{"|doi|arxiv|pmid|pmcid|", add_identifier},
	{"|<a |", add_link,
	 HERE("(?i)<a [^<>\\n]*?href=[\"']?([^\"'<> \\n]*+)[^<>\\n]*+>"
	      "(?:([^<\\n]*+)</a>)?")},
	{"|" OPEN "url|", add_link,
	 HERE(OPEN "url" PART "(?=" ARGUMENT PART "(http" ARGUMENT "))"
	      "(" ARGUMENT ")" ARGUMENTS CLOSE)},

	/* Other markers:  【1†L3】, `[1]`, ^[1]^, <sup>1</sup>, ^1^, ¹. */
	{"|【|`[|^[|$^{[|", add_marker,
	 HERE("(?|【([^【】\\n]*+)】|`(\\[(?:[^`,\\n]++|,(?! ))*+)(?<=])`|"
	      "\\^((?:\\[[^][\\n]*+])++)\\^|\\$\\^{(\\[[^$}\\n]*+)}\\$)")},
	{"|<sup|^|$^|⁰|¹|²|³|⁴|⁵|⁶|⁷|⁸|⁹|", add_superscript,
	 HERE("(?|(?i)<sup>([^<[\\n]*+)</sup>|\\^([\\d,-]++)\\^|"
	      "\\$\\^{([\\d,-]++)}\\$|"
	      "(?<!" RAISED "|⁻)(" RAISED "(?:[˒,⁻]?" RAISED ")*+))")},
	{"|<sup>|", replace, HERE("(?i)<sup>(?![a-z<])(?=[^<[\\n]*+</sup>)"), "^"},

	/* What is left of markers whose sources stayed in the product. */
	{"|" OPEN "|citeturn|filecite|:contentref|【|", add_unlisted,
	 HERE("(?|" OPEN "\\w*cite(" ARGUMENTS ")" CLOSE "|"
	      "(?:file)?cite((?:turn\\d+[a-z]+\\d+)++)|"
	      ":contentReference\\[(oaicite:\\d+)]{index=\\d+}|"
	      "【(\\d+:\\d+)†[^【】\\n]*+】)"), ""},
	{"|<grok:|", add_unlisted,
	 HERE("<grok:render[^<>]*+>\\s*<argument[^<>]*+>(\\d+)</argument>\\s*"
	      "</grok:render>"), "grok:"},
	{"|" OPEN "|", leave_words,
	 HERE(OPEN "(?|\\w*entity" PART "\\[\"[^\"\\n]*+\", ?\"([^\"\\n]*+)\"|"
	      "url" PART "(" ARGUMENT ")|)" ARGUMENTS CLOSE)},

	/* Any other tag is text, as in "List<T>". */
	{"|</td>|</th>|", replace, .with = (const char[]){CELL, 0}},
	{"|<tr|</tr|", replace, TAG("tr"), "\n"},
	{"|<|", replace, TAG("br|p|li|hr|summary|figcaption|h[1-6]"),
	 (const char[]){BREAK, 0}},
	{"|<|", replace,
	 TAG("[abius]|em|strong|span|font|small|su[bp]|mark|cite|img|center|div|"
	     "details|[uo]l|table|thead|tbody|t[dh]|figure|blockquote|section|"
	     "code")},

	/* cmark would make HTML, a link or a definition, and drop the text. */
	{"|<|](|]:|", escape},

	/* Escapes, code and math hold no citations. "$5" opens no math. */
	{"|\\[|\\]|\\\\|\\<|\\`|\\$|", pass},
	{"|`|", pass, HERE("(`++)(?:\\N{0,600}?\\1)?")},
	{"|$|", pass,
	 HERE("(?<![A-Z])(\\$\\$?+)(?![\\d ])(?>\\N{0,600}?(?=\\1|://))"
	      "(?<![ (])\\1(?!\\d)|\\$\\$?")},
};
/* clang-format on */

/* For each of a text's first bytes, the rules that allow it there, as bits. */
static uint32_t allowing[3][256];
_Static_assert(COUNT(rules) <= 32, "a rule has no bit");

static void index_rules(void)
{
	for (size_t i = 0; i < COUNT(rules); i++) {
		struct str rest = str_of(rules[i].starts + 1);

		while (rest.len) {
			struct str start = str_cut(&rest, '|');

			for (size_t at = 0; at < COUNT(allowing); at++) {
				unsigned char c =
					(unsigned char)str_at(start, at);

				allowing[at][c] |= 1U << i;
				allowing[at][ascii_is_lower(c) ? c - 'a' + 'A'
							       : c] |= 1U << i;
				for (size_t any = 0; !c && any < 256; any++)
					allowing[at][any] |= 1U << i;
			}
		}
	}
}

static size_t apply_rule(struct scanner *scanner, struct rule *rule, size_t at)
{
	struct str text = scanner->text;
	size_t end = at + wordlist_prefix(rule->starts, str_from(text, at));
	struct hit hit = {at, end, {at, end}, .with = rule->with};
	struct match match;

	if (end == at)
		return 0;
	if (rule->pattern.source) {
		if (!pattern_find(&rule->pattern, text, at, &match))
			return 0;
		hit.end = match.end;
		hit.first = span_of(text, match.group[1]);
		hit.second = span_of(text, match.group[2]);
	}
	return rule->apply(scanner, &hit);
}

void tokens_take(struct document *document, const struct traced *folded,
		 struct traced *markdown)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct str text = traced_str(folded);
	struct scanner scanner = {document, folded, text, markdown};

	pthread_once(&once, index_rules);
	traced_reserve(markdown, text.len + text.len / 8);
	brackets_find_definitions(&scanner);
	for (size_t at = 0; at < text.len;) {
		uint32_t fitting =
			allowing[0][(unsigned char)text.ptr[at]] &
			allowing[1][(unsigned char)str_at(text, at + 1)] &
			allowing[2][(unsigned char)str_at(text, at + 2)];
		size_t end = 0;

		for (; fitting && !end; fitting &= fitting - 1)
			end = apply_rule(&scanner,
					 &rules[__builtin_ctz(fitting)], at);
		at = end ? end : at + 1;
	}
	scanner_replace(&scanner, text.len, text.len, STR(""));
	map_release(&scanner.defined);
}
