#include "judge/subject.h"

#include "judge/prose.h"
#include "text/pattern.h"
#include "text/wordlist.h"

#define MAX_NAME_WORDS 4
/* With this many words of its own, a cell can be read without its column. */
#define STATEMENT_WORDS 4

/* Words that head a topic in a report, and whose ending does not show it. */
static const char topics[] =
	"|abstract|action|advantage|aim|approach|author|background|behavior|"
	"benefit|bias|budget|case|cause|challenge|climate|comment|comparison|"
	"cons|context|cost|current|data|date|design|drawback|effect|entry|"
	"evidence|example|fact|feature|focus|forecast|framework|goal|growth|"
	"history|hypothesis|idea|impact|insight|issue|key|layer|legacy|level|"
	"main|market|mechanism|method|milestone|mode|note|outcome|outlook|"
	"overhead|overview|paradigm|phase|policy|price|problem|pros|protocol|"
	"purpose|quote|range|rationale|reason|resource|result|revenue|risk|"
	"role|safety|scale|scope|share|size|source|speed|status|step|strategy|"
	"strength|summary|support|system|takeaway|tip|total|trade|trend|type|"
	"update|use|value|";

static struct pattern abstract_noun = {"\\p{Ll}{3}(?:ity|ities|tion|sion|ment|["
				       "ae]nce|[ae]ncy|ness|ing|ogy|ure|"
				       "ship|ics|al|ive)s?$"};

/* clang-format off */
#define WHEN "(?:(?:In|By|On|Since|As of) [^,]{1,24}, )?"

/* Group 1 is the reference; 2 is there for a possessive, and 3 for a noun. */
static struct pattern back_reference = {
	"^" WHEN "(?i)(it(?! (?:is|was|can be) \\w+ (?:that|to)\\b)|he|she|"
	"(its|his|her)|th(?:e|is) (company|firm|organi[sz]ation|startup|"
	"platform|agency|bank|manufacturer|brand))(?= |['’]s )"
};

/* Group 1 is a name that is the subject of its line, or the whole of it. */
static struct pattern leading_name = {
	"^(?:\\d[\\d.]* )?" WHEN "(?:The )?(" PROSE_NAMES ")"
	"(?:$| \\(|, |['’]s | (?=\\p{Ll}))"
};
/* clang-format on */

enum usage {
	UNUSED,
	ONLY_AS_NAME,
	AS_COMMON_WORD
};

static enum usage usage_of(const struct passage_index *source, uint64_t key)
{
	enum usage usage = UNUSED;

	index_each(w, source, key) {
		if (!(source->words.at[w].flags &
		      (WORD_CAPITAL | WORD_ACRONYM | WORD_NUMBER)))
			return AS_COMMON_WORD;
		usage = ONLY_AS_NAME;
	}
	return usage;
}

static bool is_topic(struct str word)
{
	return wordlist_has(topics, word) ||
	       (str_ends(word, "s") &&
		wordlist_has(topics, str_slice(word, 0, word.len - 1))) ||
	       pattern_find(&abstract_noun, word, 0, NULL);
}

/* The source's own usage decides, and where it has none the word's form. */
static bool is_name(struct str text, const struct passage_index *source,
		    bool must_be_used)
{
	struct words words = {0};

	words_split(text, 0, &words);

	bool named = words.len && words.len <= MAX_NAME_WORDS &&
		     !(words.at[0].flags & (WORD_FUNCTION | WORD_NUMBER));

	for (size_t i = 0; named && i < words.len; i++) {
		const struct word *word = &words.at[i];
		enum usage usage = usage_of(source, word->key);

		if (word->flags & (WORD_FUNCTION | WORD_NUMBER))
			continue;
		named = word->flags & (WORD_CAPITAL | WORD_ACRONYM) &&
			(must_be_used
				 ? usage == ONLY_AS_NAME
				 : usage != AS_COMMON_WORD &&
					   !is_topic(word_text(text, word)));
	}
	vec_release(&words);
	return named;
}

bool subject_is_name(struct str label, const struct passage_index *source)
{
	return is_name(label, source, false);
}

/* What leads the last sentence of the context that does not refer back. */
static struct str antecedent(struct str context)
{
	struct passage_index *index = passage_index_new(context);
	struct match match = {0};

	for (size_t i = index->sentences.len; i--;) {
		struct str sentence =
			span_text(context, index->sentences.at[i].span);

		if (!pattern_find(&back_reference, sentence, 0, NULL)) {
			pattern_find(&leading_name, sentence, 0, &match);
			break;
		}
	}
	passage_index_free(index);
	return match.group[1];
}

/* "It" may mean anything, so only a name that the source has can stand in. */
static struct str resolve(const struct question *question,
			  const struct passage_index *source,
			  struct str sentence, struct buf *out)
{
	struct str name = {0};
	struct match match;

	if (pattern_find(&back_reference, sentence, 0, &match))
		name = antecedent(question->context);
	if (!name.len ||
	    !(is_name(name, source, true) ||
	      (match.group[3].ptr && is_name(name, source, false)))) {
		buf_add(out, sentence);
		return (struct str){0};
	}
	buf_add(out, str_slice(sentence, 0, match.end - match.group[1].len));
	buf_add(out, name);
	buf_puts(out, match.group[2].ptr ? "'s" : "");
	buf_add(out, str_from(sentence, match.end));
	return name;
}

/* A header without its notes in brackets. */
static struct str plain_header(struct str header)
{
	return str_trim(str_slice(header, 0, str_find(header, STR(" ("))));
}

static struct str place_cell(const struct question *question,
			     const struct passage_index *source,
			     struct str cell, struct buf *out)
{
	struct str row = plain_header(question->row);
	struct str column = plain_header(question->column);
	bool named = subject_is_name(row, source);

	if (words_count_topical(cell) >= STATEMENT_WORDS) {
		if (named && str_find(cell, row) == NOT_FOUND)
			buf_printf(out, "%.*s: ", STR_ARG(row));
		buf_add(out, cell);
	} else {
		buf_printf(out, "%.*s%s%.*s: %.*s", STR_ARG(row),
			   row.len && column.len ? ", " : "", STR_ARG(column),
			   STR_ARG(cell));
	}
	return named ? row : (struct str){0};
}

struct str subject_supply(const struct question *question,
			  const struct passage_index *source,
			  struct str sentence, struct buf *out)
{
	if (question->row.len || question->column.len)
		return place_cell(question, source, sentence, out);
	return resolve(question, source, sentence, out);
}
