#include "judge/claim.h"

#include "core/utf8.h"
#include "judge/prose.h"
#include "text/pattern.h"

/* clang-format off */
#define NAME "\\p{Lu}[\\p{L}\\d&.-]*(?<!\\.)"
#define NAMES NAME "(?: (?:of |de |van |von )?" NAME "){0,4}"
#define SEVERAL_AUTHORS PROSE_SURNAME "(?:,? et al\\.?| & " PROSE_SURNAME ")"
#define WHEN "(?:(?:In|By|On|Since|As of) [^,]{1,24}, )?"

/* What a work does, in any tense. */
#define REPORTS \
	"(?:also )?(?:show|find|found|propos|present|review|demonstrat|" \
	"report|argu|not|suggest|introduc|describ|provid|giv|stud|analy[sz]|" \
	"examin|conclud|observ|discuss|point|highlight|develop)" \
	"(?:e|e?s|ed|ie[sd])?\\b"
/* clang-format on */

struct reading {
	const struct question *question;
	const struct passage_index *source;
};

static size_t count_topic_words(struct str text)
{
	struct words words = {0};
	size_t count = 0;

	words_split(text, 0, &words);
	for (size_t i = 0; i < words.len; i++)
		count += !(words.at[i].flags & (WORD_FUNCTION | WORD_NUMBER));
	vec_release(&words);
	return count;
}

/* "Market size: $5 billion" needs its label; a whole sentence does not. */
static bool stands_alone(const struct reading *reading,
			 const struct match *match)
{
	(void)reading;
	return count_topic_words(match->group[1]) >= 4;
}

/* Whether group 1 is how the report or the page names the cited work. */
static bool names_the_work(const struct reading *reading,
			   const struct match *match)
{
	const struct question *question = reading->question;
	struct str name = match->group[1];
	struct str places[] = {question->reference, question->title,
			       question->url};

	for (size_t i = 0; i < COUNT(places); i++)
		if (str_find_nocase(places[i], utf8_head(name, 24)) !=
		    NOT_FOUND)
			return true;
	return false;
}

/* In order. Each replaces every match that meets its condition. */
static struct rewrite {
	struct pattern pattern;
	const char *replacement;
	bool (*condition)(const struct reading *, const struct match *);
} rewrites[] = {
	/* clang-format off */
	/* A bullet, an item's number or a tag in brackets. */
	{{"^(?:\\(?\\d{1,2}[.)]|[-•*]|\\([^() ]{1,12}\\)(?= \\p{Lu})) "}, ""},

	/* A label: a few words with no verb and no figure, and a colon. */
	{{"^(?![^:：(]*(?:\\d| (?:is|are|was|were|ha[sd]|have|said|says|not|"
		"includes?|\\p{Ll}+ed)\\b))"
	  "(?:[^ :：,，.(\"“]++ ?){1,7}+(?:\\([^()]*\\))?(?:: |：)(?=(.*))"},
	 "", stands_alone},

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
	{{"(?:^According to |, according to )(?:the )?(" NAMES ")"
	  "(?:, |(?=\\.?$))"},
	 "", names_the_work},
	{{"(?i)^according to (?:the |one |a |some )?"
		"(?:study|sources?|search results?|article|report), |"
	  "^(?:the study )?" REPORTS " that |"
	  " (?:in|by|from) the study(?=\\.?$)"},
	 ""},
	/* clang-format on */
};

static void apply(struct rewrite *rewrite, const struct reading *reading,
		  struct buf *text)
{
	struct buf out = {0};
	struct str in = buf_str(text);
	struct match match;
	size_t copied = 0;

	for (size_t at = 0; pattern_find(&rewrite->pattern, in, at, &match);
	     at = match.end) {
		if (rewrite->condition && !rewrite->condition(reading, &match))
			continue;
		buf_add(&out, str_slice(in, copied, match.start));
		buf_puts(&out, rewrite->replacement);
		copied = match.end;
	}
	buf_add(&out, str_from(in, copied));
	/* A sentence that only names a work has to be checked as it is. */
	if (copied && count_topic_words(buf_str(&out)) >= 2) {
		text->len = 0;
		buf_add(text, buf_str(&out));
	}
	buf_release(&out);
}

/* clang-format off */
/* Group 1 is the reference, and group 2 is there where it is possessive. */
static struct pattern back_reference = {
	"^" WHEN "(?i)(it(?! (?:is|was|can be) \\w+ (?:that|to)\\b)|he|she|"
	"(its|his|her)|th(?:e|is) (?:company|firm|organi[sz]ation|startup|"
	"platform|agency|bank|manufacturer|brand))(?= |['’]s )"
};

/* Group 1 is a name that is the subject of its line, or the whole of it. */
static struct pattern subject = {
	"^(?:\\d[\\d.]* )?" WHEN "(?:The )?(" NAMES ")(?:$| \\(|, | (?=\\p{Ll}))"
};
/* clang-format on */

static bool source_names(const struct passage_index *source, struct str name)
{
	struct words words = {0};

	words_split(name, 0, &words);

	bool named = words.len && word_is_content(&words.at[0]);

	for (size_t i = 0; named && i < words.len; i++) {
		bool as_name = !word_is_content(&words.at[i]);

		index_each(w, source, words.at[i].key) {
			as_name = source->words.at[w].flags &
				  (WORD_CAPITAL | WORD_NUMBER | WORD_FUNCTION);
			if (!as_name)
				break;
		}
		named = as_name;
	}
	vec_release(&words);
	return named;
}

/* The subject of the last sentence of the context that does not refer back. */
static struct str antecedent(const struct reading *reading)
{
	struct passage_index *context =
		passage_index_new(reading->question->context);
	struct str name = {0};
	struct match match;

	for (size_t i = context->sentences.len; i--;) {
		struct str sentence =
			span_text(context->text, context->sentences.at[i].span);

		if (pattern_find(&back_reference, sentence, 0, NULL))
			continue;
		if (pattern_find(&subject, sentence, 0, &match) &&
		    source_names(reading->source, match.group[1]))
			name = match.group[1];
		break;
	}
	passage_index_free(context);
	return name;
}

void claim_statement(const struct question *question,
		     const struct passage_index *source, struct buf *out)
{
	struct reading reading = {question, source};
	struct buf text = {0};
	struct str name = {0};
	struct match match;
	size_t start = out->len;

	buf_add(&text, question->claim);
	for (size_t i = 0; i < COUNT(rewrites); i++)
		apply(&rewrites[i], &reading, &text);

	struct str rest = buf_str(&text);

	if (pattern_find(&back_reference, rest, 0, &match))
		name = antecedent(&reading);
	if (name.len) {
		buf_add(out,
			str_slice(rest, 0, match.end - match.group[1].len));
		buf_add(out, name);
		buf_puts(out, match.group[2].ptr ? "'s" : "");
		rest = str_from(rest, match.end);
	}
	buf_add(out, rest);
	if (out->len > start && ascii_is_lower(out->ptr[start]) &&
	    !ascii_is_upper(str_at(buf_str(out), start + 1)))
		out->ptr[start] -= 'a' - 'A';
	buf_release(&text);
}
