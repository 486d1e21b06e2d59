#include "judge/claim.h"

#include "core/utf8.h"
#include "judge/prose.h"
#include "judge/subject.h"
#include "text/pattern.h"

/* clang-format off */
#define SEVERAL_AUTHORS PROSE_SURNAME "(?:,? et al\\.?| & " PROSE_SURNAME ")"

/* What a work does, in any tense. */
#define REPORTS \
	"(?:also )?(?:show|find|found|propos|present|review|demonstrat|" \
	"report|argu|not|suggest|introduc|describ|provid|giv|stud|analy[sz]|" \
	"examin|conclud|observ|discuss|point|highlight|develop)" \
	"(?:e|e?s|ed|ie[sd])?\\b"
/* clang-format on */

/* Whether group 1 is how the report or the page names the cited work. */
static bool names_the_work(const struct question *question,
			   const struct match *match)
{
	struct str name = utf8_head(match->group[1], 24);

	return str_find_nocase(question->reference, name) != NOT_FOUND ||
	       str_find_nocase(question->title, name) != NOT_FOUND ||
	       str_find_nocase(question->url, name) != NOT_FOUND;
}

/* In order. Each replaces every match that meets its condition. */
static struct rewrite {
	struct pattern pattern;
	const char *replacement;
	bool (*condition)(const struct question *, const struct match *);
} rewrites[] = {
	/* clang-format off */
	/* A connective. */
	{{"(?i)^(?:however|additionally|furthermore|moreover|also|in addition|"
	  "for (?:example|instance)|similarly|likewise|meanwhile|overall|"
	  "finally|lastly|notably|importantly|therefore|thus|consequently|"
	  "in (?:contrast|summary|conclusion|fact|short)|on the other hand|"
	  "specifically|nevertheless|indeed|yes|no|(?:first|second|third)ly), "},
	 ""},

	/* The cited work in brackets: "(Lee, 2020; Wolf & Jones)". */
	{{" ?\\((?:see |e\\.g\\.,? )?(?:(?:"
		SEVERAL_AUTHORS "(?:,? " PROSE_YEAR "[a-z]?)?|"
		PROSE_SURNAME PROSE_COAUTHORS "?, " PROSE_YEAR "[a-z]?|"
		PROSE_YEAR " " PROSE_QUOTED
	  ")(?:; )?)+\\)"},
	 ""},

	/* The cited work as part of the sentence. */
	{{"\\b(?:"
		SEVERAL_AUTHORS " " PROSE_DATED "(?:,? " PROSE_QUOTED ")?|"
		PROSE_SURNAME PROSE_COAUTHORS "? " PROSE_DATED
			"(?:,? " PROSE_QUOTED "|(?= " REPORTS "))|"
		PROSE_SURNAME ",? et al\\.?(?:,? " PROSE_QUOTED ")?|"
		"(?:an? |the )?" PROSE_YEAR " " PROSE_QUOTED
	  ")"},
	 "the study"},
	{{PROSE_QUOTED "(?: " PROSE_DATED ")?"}, "the study", names_the_work},
	{{"^(" PROSE_SURNAME ")" PROSE_COAUTHORS "? " PROSE_DATED},
	 "the study", names_the_work},

	/* Saying that the work says so. */
	{{"(?:^According to |, according to )(?:the )?(" PROSE_NAMES ")"
	  "(?:, |(?=\\.?$))"},
	 "", names_the_work},
	{{"(?i)^according to (?:the |one |a |some )?"
		"(?:study|sources?|search results?|article|report), |"
	  "^(?:the study )?" REPORTS " that |"
	  " (?:in|by|from) the study(?=\\.?$)"},
	 ""},
	/* clang-format on */
};

static void apply(struct rewrite *rewrite, const struct question *question,
		  struct buf *text)
{
	struct buf out = {0};
	struct str in = buf_str(text);
	struct match match;
	size_t copied = 0;

	for (size_t at = 0; pattern_find(&rewrite->pattern, in, at, &match);
	     at = match.end) {
		if (rewrite->condition && !rewrite->condition(question, &match))
			continue;
		buf_add(&out, str_slice(in, copied, match.start));
		buf_puts(&out, rewrite->replacement);
		copied = match.end;
	}
	buf_add(&out, str_from(in, copied));
	/* A sentence that only names a work has to be checked as it is. */
	if (copied && words_count_topical(buf_str(&out)) >= 2) {
		text->len = 0;
		buf_add(text, buf_str(&out));
	}
	buf_release(&out);
}

/* clang-format off */
/* A bullet, an item's number or a tag in brackets. */
static struct pattern bullet = {
	"^(?:\\(?\\d{1,2}[.)]|[-•*]|\\([^() ]{1,12}\\)(?= \\p{Lu})) "
};

/* Group 1 is a few words with no verb and no figure, before a colon. */
static struct pattern label = {
	"^(?![^:：(]*(?:\\d| (?:is|are|was|were|ha[sd]|have|said|says|not|"
		"includes?|\\p{Ll}+ed)\\b))"
	"((?:[^ :：,，.(\"“]++ ?){1,7}+)(?:\\([^()]*\\))?(?:: |：)"
};

/* A label that limits what follows: "In mice", "Placebo group". */
static struct pattern limiting = {
	"(?i)^(?:in|for|among|with(?:out)?|at|under|outside|before|after) "
		"(?!short|brief|summary|example|practice|addition|a glance)|"
	"\\b(?:group|arm|cohort|patients|scenario|version|tier)$"
};

static struct pattern inner_capital = {" \\p{Lu}"};
/* clang-format on */

/* Drops a label that only gives the topic. One that names someone is kept. */
static struct str read_label(struct str *sentence,
			     const struct passage_index *source)
{
	struct match match;

	if (pattern_find(&bullet, *sentence, 0, &match))
		*sentence = str_from(*sentence, match.end);
	if (!pattern_find(&label, *sentence, 0, &match))
		return (struct str){0};

	struct str words = str_trim(match.group[1]);
	struct str rest = str_from(*sentence, match.end);

	if (subject_is_name(words, source) &&
	    !pattern_find(&inner_capital, rest, 0, NULL))
		return words;
	/* "Market size: $5 billion" needs its label; a sentence does not. */
	if (words_count_topical(rest) >= 4 &&
	    !pattern_find(&limiting, words, 0, NULL))
		*sentence = rest;
	return (struct str){0};
}

struct str claim_statement(const struct question *question,
			   const struct passage_index *source, struct buf *out)
{
	struct str sentence = question->claim;
	struct str labelled = read_label(&sentence, source);
	struct buf text = {0};
	size_t start = out->len;

	buf_add(&text, sentence);
	for (size_t i = 0; i < COUNT(rewrites); i++)
		apply(&rewrites[i], question, &text);

	struct str supplied =
		subject_supply(question, source, buf_str(&text), out);

	if (out->len > start && ascii_is_lower(out->ptr[start]) &&
	    !ascii_is_upper(str_at(buf_str(out), start + 1)))
		out->ptr[start] -= 'a' - 'A';
	buf_release(&text);
	return supplied.len ? supplied : labelled;
}
