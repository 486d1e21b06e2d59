/* Markers that are only bare digits. */
#include "markdown/stages.h"

#include "markdown/works.h"
#include "text/pattern.h"
#include "text/phrase.h"
#include "text/sentences.h"
#include "text/wordlist.h"

#define MAX_DIGITS 3
#define MAX_NUMBER 999
/* Sources are numbered as first cited, but a group shows only its first. */
#define MAX_UNSEEN_GAP 12
/* Without Google's own entries, it takes this many to tell the dialect. */
#define MIN_SURE 3
#define SENTENCE_WORDS 10

/* After these a number is a quantity, or a version. */
static const char before_quantities[] =
	"|approximately|approx|around|nearly|almost|roughly|only|just|least|x"
	"|most|all|some|every|each|first|last|next|past|exactly|reached|n|if"
	"|reaching|equals|plus|minus|times|scored|after|before|until|since|when"
	"|python|java|windows|android|ios|macos|ubuntu|node|angular|react|vue"
	"|engine|unity|http|iphone|playstation|llama|gemini|claude|gpt|grok"
	"|gemma|apollo|falcon|model|covid|sdg|";

/* The same in Chinese, where other words end in these characters too. */
static const char chinese_quantities[] = "|为|约|达|至|到|是|第|于|共|和|";
static const char chinese_exceptions[] =
	"|行为|作为|表达|节约|合约|得到|做到|看到|提到|";
/* And what it numbers, unless the sentence ends there. */
static const char chinese_numbered[] = "|图|表|步骤|阶段|策略|方案|案例|版本|";

/* clang-format off */
#define N "\\d++"
#define GAP_OR_END "(?=[ \\x03]|$)"

/* A quantity would be followed by what it counts, not by one of these. */
#define SEQUELS \
	"(?i:and|or|but|which|that|where|while|whereas|when|is|are|was|were|" \
	"has|have|had|do|does|did|can|could|may|might|will|would|should|must|" \
	"also|into|as|with|for|by|to|in|on|from|via|through|using|including|" \
	"because|although|rather|like|such as|often|further|the|it|found|" \
	"(?:suggest|indicate|demonstrate|describe|propose|argue|introduce|" \
	"reveal|emphasize|explain|confirm|include|require|provide|allow)s?|" \
	"show(?:s|ed)?|offers|highlights|notes|mentions|presents|discusses|" \
	"identifies|outlines|supports|[a-z]+ed (?:that|how|the|an?))\\b|" \
	"[和与及或指表显提认中的等也则还以是对将强]"

/* How a marker is placed. The group that matches is the confidence. */
static struct pattern placed = {
	"(*NO_START_OPT)\\G(?:("
	/* floats.3 It    (it floats.3)    but not Fig.3 */
	"(?<=[^\\d (]\\.)"
	"(?<!\\b[Ff]ig.|\\bNo.|\\bp.|\\bpp.|\\bv.|\\bVol.|\\bEq.|\\bSec.|\\bCh.|"
		"\\bArt.)" N "(?=[ \\x03)]|$)|"
	/* "it floats."3    **It floats.**3    in 2021.3 It */
	"(?<=[?!。！？]|[.?!。][\"')*]|[.?!。][\"')*]{2})" N GAP_OR_END "|"
	"(?<=\\b19\\d\\d\\.|\\b20\\d\\d\\.)" N GAP_OR_END "(?! [a-z])|"
	/* 会浮 3。    (会浮)3。 */
	"(?<=\\p{Lo} |[)\"」》])" N "(?=。)"
	")|("
	/* 会浮3，    (会浮)3 而    floats,3 It    floats. 3 */
	"(?<=\\p{Lo})" N "(?=[。，；])|"
	"(?<=[)\"」》])" N "(?=[，；：、])|"
	"(?<=\\D\\))" N "(?= \\p{Lo})|"
	"(?<=\\pL\\pL[:;,])" N GAP_OR_END "(?! [a-z])|"
	"(?<=.{8}[.?!。] |.{8}[.?!。][\"')] )" N "$|"
	/* floats 3, and    floats 3 (on water)    floats 3 and */
	"(?<=[\\pL\\d)\"'%$+》」\\x01] )" N
	"(?= ?(?:[\\x03。，；：、？]|$)|[;.)—](?!\\d)|[,:](?! *\\d)| [(–](?!\\d)|"
		" (?:" SEQUELS ")(?!.\\d))|"
	/* a study 3 measured */
	"(?<=study |paper |analysis |trial |survey |research |al\\. )" N "(?= [a-z])"
	")|("
	/* by 3.5 It */
	"(?<=\\d\\.)" N GAP_OR_END
	"))"
};
/* clang-format on */

enum confidence {
	NEVER,
	SURE,
	LIKELY,	 /* a quantity could be placed so too */
	DECIMAL, /* one of those, only if a sentence ends at the dot */
};

struct candidate {
	struct span digits;
	size_t number;
	enum confidence confidence;
	bool before_stop;
	struct str name; /* "Clang 18", or nothing */
};

struct finder {
	struct document *document;
	VEC(struct candidate) found;
	struct map names; /* how often each keeps its number */
};

/* Whether the word before `start` asks for a number. */
static bool expects_number(struct str text, size_t start, int32_t after)
{
	size_t end = phrase_skip_back(text, start, " ");
	struct str word = phrase_word_before(text, end);
	struct str before = str_slice(text, 0, end);

	if (wordlist_suffix(chinese_quantities, before))
		return !wordlist_suffix(chinese_exceptions, before);
	if (script_is_unspaced(utf8_at(word, 0)))
		return after != U'。' &&
		       wordlist_suffix(chinese_numbered, before);
	return phrase_is_function_word(word) ||
	       wordlist_has(before_quantities, word) ||
	       (phrase_is_numbered_thing(word) &&
		(after != ';' || phrase_is_capitalised(word)));
}

static enum confidence confidence_of(const struct document *document,
				     const struct line *line, struct span part,
				     size_t start)
{
	struct str text = document_text(document, part);
	struct match match;

	if (line->kind == LINE_HEADING ||
	    !pattern_find(&placed, text, start, &match) ||
	    expects_number(text, start, utf8_at(text, match.end)))
		return NEVER;
	if (!match.group[DECIMAL].ptr)
		return match.group[SURE].ptr ? SURE : LIKELY;

	size_t dot = traced_offset(&document->text, part.start + start - 1);

	/* Docs escapes a full stop after a number, and no decimal point. */
	if (str_at(document->source, dot - 1) == '\\')
		return SURE;
	if (match.end < text.len)
		return sentence_opens(str_from(text, match.end + 1)) ? LIKELY
								     : NEVER;
	return line->kind != LINE_ROW && phrase_has_words(text, SENTENCE_WORDS)
		       ? LIKELY
		       : NEVER;
}

/* Where sources are `expected`, numbers with no words are all markers. */
static void search(struct finder *finder, const struct line *line,
		   struct span part, bool expected)
{
	struct document *document = finder->document;
	struct str text = document_text(document, part);
	bool only_markers =
		works_is_numbered_note(text) ||
		(expected && phrase_skip(text, 0, "0123456789,; ") == text.len);

	for (size_t start = 0, end; start < text.len; start = end + 1) {
		for (end = start; ascii_is_digit(str_at(text, end));)
			end++;
		if (end == start || end - start > MAX_DIGITS ||
		    document->text.origin[part.start + start] & ORIGIN_CODE ||
		    !sources_by_label(&document->sources, line->source_list,
				      str_slice(text, start, end)))
			continue;

		struct str word = phrase_word_before(text, start - (start > 0));
		struct candidate candidate = {
			{part.start + start, part.start + end},
			phrase_number(text, &(size_t){start}),
			only_markers
				? SURE
				: confidence_of(document, line, part, start),
			phrase_any_at(text, end, ".。"),
		};

		if (str_at(text, start - 1) == ' ' &&
		    phrase_is_capitalised(word)) {
			candidate.name =
				str_slice(text, start - 1 - word.len, end);
			*map_slot(&finder->names, candidate.name, 0) +=
				candidate.confidence ? 1 : 2;
		}
		if (candidate.confidence)
			vec_push(&finder->found, candidate);
	}
}

static void search_row(struct finder *finder, const struct line *row,
		       const struct line *header)
{
	const struct document *document = finder->document;

	for (struct span cells = row->text, titles = header->text;
	     !span_is_empty(cells);) {
		struct str title = document_text(
			document, document_next_cell(document, &titles));

		search(finder, row, document_next_cell(document, &cells),
		       row != header && works_is_source_column(title));
	}
}

/* A likely marker must fit the order in which sources are first cited. */
static void mark_plausible(struct finder *finder)
{
	struct document *document = finder->document;
	bool sure[MAX_NUMBER + 1] = {0};
	size_t sure_count = 0, before_stops = 0, highest = 0;

	for (size_t i = 0; i < finder->found.len; i++) {
		const struct candidate *found = &finder->found.at[i];

		sure[found->number] |= found->confidence == SURE;
		sure_count += found->confidence == SURE;
		before_stops += found->before_stop;
	}
	if (!document->sources.dated && sure_count < MIN_SURE &&
	    before_stops < 3 * (size_t)MIN_SURE)
		return;
	for (size_t i = 0; i < finder->found.len; i++) {
		struct candidate *found = &finder->found.at[i];
		bool known = sure[found->number];
		/* This report's markers follow their full stops. */
		bool misplaced = document->text.ptr[found->digits.end] == '.' &&
				 4 * before_stops < sure_count;
		bool is_name =
			found->name.len &&
			map_find(&finder->names, found->name) > (known ? 2 : 1);
		bool early = !known && found->number > highest + MAX_UNSEEN_GAP;
		struct token token = {TOKEN_MARKER};
		size_t kept = document->strings.len;

		if (found->confidence == LIKELY &&
		    (misplaced || is_name || early))
			continue;
		highest = MAX(highest, found->number);
		buf_printf(&document->strings, "%zu\n", found->number);
		token.labels = document_since(document, kept);
		document_mark(document, found->digits, token);
	}
}

/* Whether markers or links of another kind already do the citing. */
static bool is_cited_otherwise(const struct document *document)
{
	const struct sources *sources = &document->sources;
	size_t count = 0;

	for (size_t i = 0; i < document->lines.len; i++) {
		struct span rest = document->lines.at[i].text;
		const struct token *token;

		while (!document->lines.at[i].lists_sources &&
		       (token = document_next_token(document, &rest)))
			count += token->kind == TOKEN_MARKER &&
				 !token->tentative;
	}
	return count >=
	       (sources->dated ? MAX(sources->all.len / 4, MIN_SURE) : 1);
}

/* After a marker, Docs starts a new line at the next change of style. */
static void mend_sentence(const struct document *document, struct line *next)
{
	const struct line *line = next - 1;
	struct str text = document_text(document, line->text);

	if (line->kind == LINE_PROSE && !line->lists_sources &&
	    !next->opens_item && !next->ordinal && next->depth == line->depth &&
	    document_first_token(document, line->text) &&
	    (phrase_word_before(text, text.len).len ||
	     phrase_any_before(text, text.len, ",，、(\"")))
		next->join = JOIN_ALWAYS;
}

/* A raised digit is a marker only where a list has that number. */
static void settle_superscripts(struct document *document)
{
	for (size_t i = 0; i < document->tokens.len; i++) {
		struct token *token = &document->tokens.at[i];
		struct str labels = document_string(document, token->labels);

		if (token->tentative &&
		    !sources_by_label(&document->sources, 0,
				      str_cut(&labels, '\n')))
			token->labels = (struct span){0};
	}
}

void digits_mark(struct document *document)
{
	struct finder finder = {document};
	struct line *lines = document->lines.at, *header = lines;

	settle_superscripts(document);
	if (!document->sources.numbered || is_cited_otherwise(document))
		return;
	for (size_t i = 0; i < document->lines.len; i++) {
		/* A marker on a line of its own closes a list or a table. */
		bool after_block =
			i && !lines[i].opens_item &&
			(lines[i - 1].depth || lines[i - 1].kind == LINE_ROW);

		header = lines[i].join ? header : &lines[i];
		if (lines[i].lists_sources)
			continue;
		if (lines[i].kind == LINE_ROW)
			search_row(&finder, &lines[i], header);
		else
			search(&finder, &lines[i], lines[i].text, after_block);
	}
	mark_plausible(&finder);
	for (size_t i = 1; document->sources.dated && i < document->lines.len;
	     i++)
		mend_sentence(document, &lines[i]);
	vec_release(&finder.found);
	map_release(&finder.names);
}
