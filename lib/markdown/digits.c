#include "markdown/digits.h"

#include "markdown/phrase.h"
#include "markdown/works.h"
#include "text/sentences.h"
#include "text/wordlist.h"

#define MAX_DIGITS 3
#define MAX_NUMBER 999
/* Sources are numbered as first cited, but a group shows only its first. */
#define MAX_UNSEEN_GAP 12
/* Without Google's own entries, it takes this many to tell the dialect. */
#define MIN_SURE 3

/* After these a number is a quantity. */
static const char before_quantities[] =
	"|approximately|approx|around|nearly|almost|roughly|only|just|least|"
	"most"
	"|all|some|every|each|first|last|next|past|exactly|reached|reaching"
	"|equals|plus|minus|times|x|n|scored|after|before|until|since|when|if|";

/* The same in Chinese, where a word may only end in one of them. */
static const char before_chinese_quantities[] =
	"|为|约|达|至|到|是|第|于|共|和|";
static const char chinese_exceptions[] =
	"|行为|作为|表达|节约|合约|得到|做到|看到|提到|";

/* A quantity would be followed by what it counts, not by one of these. */
static const char after_markers[] =
	"|and|or|but|which|that|where|while|whereas|is|are|was|were|has|have|"
	"can"
	"|could|may|might|will|would|should|must|also|provides|suggests|shows"
	"|indicates|offers|highlights|demonstrates|allows|into|as|with|for|by"
	"|through|because|although|rather|like|such|often|further|to|in|found|"
	"showed|describes|notes|mentions|proposes|introduces|presents|argues|"
	"reveals|emphasizes|discusses|explains|confirms|identifies|outlines|"
	"includes|supports|requires|和|与|及|或|指|表|显|提|认|中|的|等|也|则|"
	"还|以|是|对|将|强|";

/* Names that take a version, also where a report has them only once. */
static const char versioned[] =
	"|python|java|windows|android|ios|macos|ubuntu|node|angular|react|vue|"
	"engine|unity|http|iphone|playstation|llama|gemini|claude|gpt|grok|"
	"gemma|apollo|falcon|model|covid|sdg|";

static const char before_dotted_numbers[] = "|fig|no|p|pp|v|vol|eq|sec|ch|art|";

enum confidence {
	NEVER,
	LIKELY, /* placed as a marker is, but a quantity could be too */
	SURE,
};

struct candidate {
	struct span digits;
	unsigned number;
	enum confidence confidence;
	bool before_stop;
	size_t name; /* "Python 3" among `names`, or NOT_FOUND */
};

struct finder {
	struct document *document;
	struct sources *sources;
	VEC(struct candidate) found;
	struct intern names;
	VEC(size_t) name_counts;
};

static bool is_one_of(int32_t c, const uint32_t *characters)
{
	while (*characters && *characters != (uint32_t)c)
		characters++;
	return *characters != 0;
}

/* Whether the word that ends at `end` asks for a number, before `after`. */
static bool expects_number(struct str text, size_t end, int32_t after)
{
	struct str word = phrase_word_before(text, end);

	if (script_is_unspaced(utf8_at(word, 0)))
		return wordlist_has(before_chinese_quantities, word)
			       ? !wordlist_has(
					 chinese_exceptions,
					 str_slice(text,
						   end - MIN(end, 2 * word.len),
						   end))
			       : after != U'。' &&
					 phrase_is_numbered_thing(word);
	return phrase_is_function_word(word) || wordlist_has(versioned, word) ||
	       wordlist_has(before_quantities, word) ||
	       (phrase_is_numbered_thing(word) &&
		(after != ';' || phrase_is_capitalised(word)));
}

/* "in 2021.74 The" has a marker, and "rose 3.5 points" has none. */
static enum confidence after_number_and_dot(const struct finder *finder,
					    struct str text, size_t start,
					    size_t end, size_t base,
					    bool in_cell)
{
	const struct document *document = finder->document;
	size_t dot = traced_offset(&document->text, base + start - 1);
	bool at_end = end == text.len;

	if (str_at(document->source, dot - 1) == '\\')
		return SURE;
	if (phrase_is_year(phrase_word_before(text, start - 1)))
		return at_end || !ascii_is_lower(str_at(text, end + 1)) ? SURE
									: NEVER;
	if (at_end)
		return !in_cell && phrase_count_words(text, 10) == 10 ? LIKELY
								      : NEVER;
	return sentence_opens(str_from(text, end + 1)) ? LIKELY : NEVER;
}

/* Digits with no space before them. */
static enum confidence when_attached(const struct finder *finder,
				     struct str text, size_t start, size_t end,
				     size_t base, bool in_cell)
{
	int32_t before = utf8_before(text, start);
	int32_t after = utf8_at(text, end);
	struct str word = phrase_word_before(text, start - 1);
	bool spaced = !after || after == ' ' || after == BREAK;

	if (is_one_of(before, U"。！？"))
		return spaced ? SURE : NEVER;
	if (script_is_unspaced(before) && before < 0xff00 && before > 0x303f)
		return is_one_of(after, U"。，；") &&
				       !expects_number(text, start, after)
			       ? LIKELY
			       : NEVER;
	if (!spaced && !(after == ')' && before == '.' &&
			 !ascii_is_digit(str_at(word, word.len - 1))))
		return NEVER;
	if (before == '.' && ascii_is_digit(str_at(text, start - 2)))
		return after_number_and_dot(finder, text, start, end, base,
					    in_cell);
	if (before == '.')
		return start < 2 || strchr(" (", text.ptr[start - 2]) ||
				       wordlist_has(before_dotted_numbers, word)
			       ? NEVER
			       : SURE;
	if (is_one_of(before, U"\"')?!"))
		return sentence_is_closed(str_slice(text, 0, start)) ? SURE
								     : NEVER;
	return is_one_of(before, U":;,") && word.len > 1 &&
			       !ascii_is_digit(word.ptr[word.len - 1]) &&
			       !ascii_is_lower(str_at(text, end + 1))
		       ? LIKELY
		       : NEVER;
}

static enum confidence when_spaced(struct str text, size_t start, size_t end)
{
	size_t gap = phrase_skip_back(text, start, " "),
	       next = phrase_skip(text, end, " ");
	int32_t before = utf8_before(text, gap);
	int32_t after = utf8_at(text, next);
	struct str word = phrase_word_before(text, gap);

	if (!after && sentence_is_closed(str_slice(text, 0, gap)) && gap > 8)
		return LIKELY;
	if (!word.len && !is_one_of(before, U")\"'%$+》」\1"))
		return NEVER;
	if (expects_number(text, gap, after))
		return NEVER;
	if (!after || after == BREAK || is_one_of(after, U"。，；：、"))
		return LIKELY;
	if (is_one_of(after, U",;:.)—")) {
		size_t then = phrase_skip(text, next + 1, " ");

		return next == end && !ascii_is_digit(str_at(
					      text, after == ',' || after == ':'
							    ? then
							    : next + 1))
			       ? LIKELY
			       : NEVER;
	}
	if (next == end)
		return NEVER;
	if (after == '(' || after == U'–')
		return ascii_is_digit(str_at(text, next + 1)) ? NEVER : LIKELY;

	struct str following = phrase_word_at(text, next);

	/* "3 and 4", "3 to 5" */
	return wordlist_has(after_markers, following) &&
			       !ascii_is_digit(
				       str_at(text, next + following.len + 1))
		       ? LIKELY
		       : NEVER;
}

/* A name that keeps its number wherever it occurs is "Windows 11". */
static size_t count_name(struct finder *finder, struct str text, size_t start,
			 size_t end)
{
	struct str word = phrase_word_before(text, start ? start - 1 : 0);

	if (str_at(text, start - 1) != ' ' || !phrase_is_capitalised(word))
		return NOT_FOUND;

	size_t name = intern_add(&finder->names,
				 str_slice(text, start - 1 - word.len, end));

	if (name == finder->name_counts.len)
		vec_push(&finder->name_counts, 0);
	return name;
}

static void search(struct finder *finder, struct span part,
		   const struct line *line, bool source_column)
{
	struct str text = document_text(finder->document, part);

	for (size_t start = 0, end; start < text.len; start = end + 1) {
		for (end = start; ascii_is_digit(str_at(text, end));)
			end++;
		if (end == start || end - start > MAX_DIGITS ||
		    text.ptr[start] == '0' ||
		    finder->document->text.origin[part.start + start] &
			    ORIGIN_CODE ||
		    !sources_by_label(finder->sources, line->source_list,
				      str_slice(text, start, end)))
			continue;

		struct candidate candidate = {
			{part.start + start, part.start + end},
			(unsigned)strtoul(text.ptr + start, NULL, 10),
			.before_stop = is_one_of(utf8_at(text, end), U".。"),
			.name = count_name(finder, text, start, end),
		};

		if (source_column &&
		    phrase_skip(text, 0, "0123456789,; ") == text.len)
			candidate.confidence = SURE;
		else if (start && line->kind != LINE_HEADING)
			candidate.confidence =
				text.ptr[start - 1] == ' '
					? when_spaced(text, start, end)
					: when_attached(finder, text, start,
							end, part.start,
							line->kind == LINE_ROW);
		if (candidate.name != NOT_FOUND)
			finder->name_counts.at[candidate.name] +=
				candidate.confidence ? 1 : 2;
		if (candidate.confidence)
			vec_push(&finder->found, candidate);
	}
}

static void search_row(struct finder *finder, const struct line *row,
		       const struct line *header)
{
	struct span cells = row->text, titles = header->text;

	while (!span_is_empty(cells)) {
		struct span title =
			document_next_cell(finder->document, &titles);

		search(finder, document_next_cell(finder->document, &cells),
		       row,
		       row != header && works_is_source_column(document_text(
						finder->document, title)));
	}
}

/* A likely marker must fit the order in which sources are first cited. */
static void mark_plausible(struct finder *finder)
{
	bool sure[MAX_NUMBER + 1] = {0};
	size_t sure_count = 0, before_stops = 0;
	unsigned highest = 0;

	for (size_t i = 0; i < finder->found.len; i++) {
		sure[finder->found.at[i].number] |=
			finder->found.at[i].confidence == SURE;
		sure_count += finder->found.at[i].confidence == SURE;
		before_stops += finder->found.at[i].before_stop;
	}
	if (!finder->sources->dated && sure_count < MIN_SURE &&
	    before_stops < 3 * (size_t)MIN_SURE)
		return;
	for (size_t i = 0; i < finder->found.len; i++) {
		const struct candidate *found = &finder->found.at[i];
		size_t start = finder->document->strings.len;

		if (found->confidence == LIKELY &&
		    ((finder->document->text.ptr[found->digits.end] == '.' &&
		      4 * before_stops < sure_count) ||
		     (found->name != NOT_FOUND &&
		      finder->name_counts.at[found->name] >
			      (sure[found->number] ? 2 : 1)) ||
		     (!sure[found->number] &&
		      found->number > highest + MAX_UNSEEN_GAP)))
			continue;
		highest = MAX(highest, found->number);
		buf_printf(&finder->document->strings, "%u\n", found->number);
		document_mark(finder->document, found->digits,
			      (struct token){TOKEN_MARKER,
					     .labels = document_since(
						     finder->document, start)});
	}
}

/* Whether markers or links of another kind already do the citing. */
static bool is_cited_otherwise(const struct document *document,
			       const struct sources *sources)
{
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

void digits_mark(struct document *document, struct sources *sources)
{
	struct finder finder = {document, sources};
	const struct line *header = NULL;

	if (!sources->numbered || is_cited_otherwise(document, sources))
		return;
	for (size_t i = 0; i < document->lines.len; i++) {
		const struct line *line = &document->lines.at[i];

		if (!header || !line->join)
			header = line;
		if (line->lists_sources)
			continue;
		if (line->kind == LINE_ROW)
			search_row(&finder, line, header);
		else
			search(&finder, line->text, line, false);
	}
	mark_plausible(&finder);
	vec_release(&finder.found);
	intern_release(&finder.names);
	vec_release(&finder.name_counts);
}
