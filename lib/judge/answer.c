#include "judge/answer.h"

#include "core/json.h"
#include "core/utf8.h"
#include "judge/quotes.h"
#include "text/pattern.h"

#define MAX_QUOTES 16
#define MAX_REASON_CHARS 2000
/* Anything shorter, such as "the", is in every source and shows nothing. */
#define MIN_EVIDENCE_BYTES 10
/* In a reason, anything shorter is a term being named rather than a quote. */
#define MIN_QUOTATION_BYTES 20
#define STRUCK "[not in the source]"

const struct flaw_words flaws[] = {
	[FLAW_STRAY_QUOTE] =
		{"a quote is not in the source",
		 "A quote of yours is not in the source's text. Answer again: "
		 "copy each quote exactly, and rest the verdict on those "
		 "alone."},
	[FLAW_NO_QUOTE] =
		{"the model found support, but gave no quote that is in the "
		 "source",
		 "You quoted no sentence that is in the source's text. Answer "
		 "again: copy the supporting sentences exactly, or change the "
		 "verdict if there are none."},
	[FLAW_MALFORMED] = {"the answer was malformed",
			    "That is not the JSON object that was asked for. "
			    "Answer again, with that object alone."},
};

/*
 * A code fence is forgiven, but no other words around the object: a model that
 * declines may well repeat a verdict that the page planted.
 */
jv answer_parse(struct str text)
{
	text = str_trim(text);
	if (str_starts(text, "```") && str_ends(text, "```")) {
		text = str_slice(text, 3, text.len - 3);
		if (str_starts_nocase(text, "json"))
			text = str_from(text, strlen("json"));
	}

	/* Checked first, because jv leaks on some malformed text. */
	return scan_check(text) ? jv_invalid() : json_parse(text);
}

/* 1, 0 or SCORE_NULL, however a server without schemas lets it be spelled. */
static int read_score(jv answer, const char *name)
{
	struct str word = str_trim(json_string_at(answer, name));
	jv_kind kind = jv_get_kind(json_at(answer, name));
	double number = json_number_at(answer, name, -1);

	if (str_is_nocase(word, "yes") || str_is(word, "1") || number == 1 ||
	    kind == JV_KIND_TRUE)
		return 1;
	if (str_is_nocase(word, "no") || str_is(word, "0") || number == 0 ||
	    kind == JV_KIND_FALSE)
		return 0;
	return SCORE_NULL;
}

static enum verdict read_verdict(jv answer)
{
	struct str word = str_trim(json_string_at(answer, "verdict"));

	for (enum verdict v = VERDICT_SUPPORTED; v < VERDICT_ERROR; v++)
		if (str_is_nocase(word, verdict_name(v)))
			return v;
	return VERDICT_UNKNOWN;
}

static struct str read_reason(jv answer, const char *name)
{
	return utf8_head(str_trim(json_string_at(answer, name)),
			 MAX_REASON_CHARS);
}

static enum flaw read_paper(jv answer, enum task task,
			    struct judgment *judgment)
{
	int score = read_score(answer, "score");
	struct str reason = read_reason(answer, "explanation");

	if (score == SCORE_NULL || !reason.ptr)
		return FLAW_MALFORMED;
	if (task == TASK_PAPER_RELEVANCE) {
		judgment->relevant = score;
		buf_add(&judgment->relevant_reason, reason);
	} else {
		judgment->verdict =
			score ? VERDICT_SUPPORTED : VERDICT_UNSUPPORTED;
		buf_add(&judgment->reason, reason);
	}
	return FLAW_NONE;
}

/* The texts that a reason may quote. Only the first is evidence. */
enum text {
	TEXT_SOURCE,
	TEXT_CLAIM,
	TEXT_CONTEXT,
	TEXT_TITLE,
	TEXT_COUNT,
};

struct lookup {
	struct quotable texts[TEXT_COUNT];
	VEC(struct str) found, missing;
};

/* A quote with an ellipsis is found when each of its pieces is. */
static bool look_up_pieces(struct lookup *lookup, struct str quote)
{
	size_t before = lookup->found.len;

	while (quote.len) {
		struct str piece = quote_next_piece(&quote);

		if (!piece.len)
			continue;

		struct str found =
			quotable_find(&lookup->texts[TEXT_SOURCE], piece);

		if (!found.len || lookup->found.len - before == MAX_QUOTES) {
			lookup->found.len = before;
			return false;
		}
		vec_push(&lookup->found, found);
	}
	return true;
}

static void look_up(struct lookup *lookup, jv quotes)
{
	for (size_t i = 0; i < MIN(json_length(quotes), MAX_QUOTES); i++) {
		struct str quote =
			str_trim(json_string_at(json_item(quotes, i), ""));
		struct str found =
			quotable_find(&lookup->texts[TEXT_SOURCE], quote);

		if (found.len)
			vec_push(&lookup->found, found);
		else if (!look_up_pieces(lookup, quote))
			vec_push(&lookup->missing, quote);
	}
}

/* A short claim, such as a table's cell, may rest on as short a quote. */
static bool has_substance(const struct lookup *lookup)
{
	size_t enough =
		MIN(MIN_EVIDENCE_BYTES, lookup->texts[TEXT_CLAIM].text.len / 2);

	for (size_t i = 0; i < lookup->found.len; i++)
		if (lookup->found.at[i].len >= enough ||
		    lookup->found.at[i].len ==
			    lookup->texts[TEXT_SOURCE].text.len)
			return true;
	return false;
}

static bool is_invented(const struct lookup *lookup, struct str quote)
{
	while (quote.len) {
		struct str piece = quote_next_piece(&quote);
		bool is_known = piece.len < MIN_QUOTATION_BYTES;

		for (size_t i = 0; !is_known && i < TEXT_COUNT; i++)
			is_known = quotable_find(&lookup->texts[i], piece).len;
		if (!is_known)
			return true;
	}
	return false;
}

/* The length of the listed but missing quote that `text` starts with, or 0. */
static size_t missing_length(const struct lookup *lookup, struct str text)
{
	for (size_t i = 0; i < lookup->missing.len; i++) {
		struct str quote = lookup->missing.at[i];

		quote.len -= str_ends(quote, ".");
		if (quote.len >= MIN_QUOTATION_BYTES &&
		    str_equal_nocase(str_slice(text, 0, quote.len), quote))
			return quote.len;
	}
	return 0;
}

static void add_reason(struct buf *out, const struct lookup *lookup,
		       struct str reason)
{
	/* An apostrophe has a letter beside it. */
	static struct pattern quotation = {
		"(?<![A-Za-z0-9])"
		"(?:\".*?\"|“.*?”|„.*?“|«.*?»|「.*?」|‘.*?’|'.*?')"
		"(?![A-Za-z0-9])|\\z"};
	struct match next = {reason.len};

	pattern_find(&quotation, reason, 0, &next);
	for (size_t at = 0, length; at < reason.len; at += length) {
		struct str rest = str_from(reason, at);
		bool struck = true;

		if (next.start < at)
			pattern_find(&quotation, reason, at, &next);
		length = missing_length(lookup, rest);
		if (!length) {
			struck = at == next.start &&
				 is_invented(lookup, next.group[0]);
			length = at == next.start ? next.end - at : 1;
		}
		buf_add(out, struck ? STR(STRUCK) : str_slice(rest, 0, length));
	}
}

static void add_evidence(struct judgment *judgment, struct str passage)
{
	for (size_t i = 0; i < judgment->evidence.len; i++)
		if (str_equal(judgment->evidence.at[i], passage))
			return;
	vec_push(&judgment->evidence, passage);
}

static void fill(struct judgment *judgment, jv answer,
		 const struct lookup *lookup)
{
	jv extra = jv_object();

	judgment->verdict = read_verdict(answer);
	if (judgment->verdict != VERDICT_UNREADABLE)
		judgment->relevant = read_score(answer, "relevant");
	add_reason(&judgment->relevant_reason, lookup,
		   read_reason(answer, "relevant_reason"));
	add_reason(&judgment->reason, lookup, read_reason(answer, "reason"));
	for (size_t i = 0; i < lookup->found.len; i++)
		add_evidence(judgment, lookup->found.at[i]);
	if (judgment->verdict == VERDICT_CONTRADICTED && has_substance(lookup))
		json_set(&extra, "sure", jv_true());
	if (lookup->missing.len)
		json_set(&extra, "quotes_not_found",
			 jv_number((double)lookup->missing.len));
	json_dump(&judgment->extra, extra);
}

static bool is_well_formed(jv answer)
{
	return read_verdict(answer) != VERDICT_UNKNOWN &&
	       read_score(answer, "relevant") != SCORE_NULL &&
	       json_string_at(answer, "reason").ptr &&
	       json_string_at(answer, "relevant_reason").ptr &&
	       jv_get_kind(json_at(answer, "quotes")) == JV_KIND_ARRAY;
}

static enum flaw flaw_in_grounds(enum verdict verdict,
				 const struct lookup *lookup)
{
	if (verdict == VERDICT_SUPPORTED && !has_substance(lookup))
		return FLAW_NO_QUOTE;
	if (lookup->missing.len &&
	    (verdict == VERDICT_SUPPORTED || verdict == VERDICT_CONTRADICTED))
		return FLAW_STRAY_QUOTE;
	return FLAW_NONE;
}

enum flaw answer_read(jv answer, enum task task,
		      const struct question *question, enum flaw tolerated,
		      struct judgment *judgment)
{
	struct lookup lookup = {0};

	if (task != TASK_BOTH)
		return read_paper(answer, task, judgment);
	if (!is_well_formed(answer))
		return FLAW_MALFORMED;
	quotable_init(&lookup.texts[TEXT_SOURCE], question->source);
	quotable_init(&lookup.texts[TEXT_CLAIM], question->claim);
	quotable_init(&lookup.texts[TEXT_CONTEXT], question->context);
	quotable_init(&lookup.texts[TEXT_TITLE], question->title);
	look_up(&lookup, json_at(answer, "quotes"));

	enum flaw flaw = flaw_in_grounds(read_verdict(answer), &lookup);

	if (flaw <= tolerated)
		fill(judgment, answer, &lookup);
	for (size_t i = 0; i < TEXT_COUNT; i++)
		quotable_release(&lookup.texts[i]);
	vec_release(&lookup.found);
	vec_release(&lookup.missing);
	return flaw;
}
