#include "judge/explain.h"

#include "core/json.h"
#include "core/utf8.h"

#define QUOTED_CHARACTERS 80
#define TOPIC_WORDS 3

/* The lead that a rival needs on its own, and where the model agrees. */
#define CLEAR_LEAD 2.0
#define SECONDED_LEAD 1.0

static bool overlap(struct str a, struct str b)
{
	return a.len && b.len && a.ptr < b.ptr + b.len && b.ptr < a.ptr + a.len;
}

const struct difference *
explain_find_difference(const struct comparison *comparison)
{
	const struct difference *best = NULL;
	double most = 0;

	for (size_t i = 0; i < comparison->replaced.len; i++) {
		const struct difference *each = &comparison->replaced.at[i];
		bool seconded =
			comparison->probed
				? overlap(each->claimed, comparison->suspect)
				: comparison->features.contradiction > 0;
		double margin =
			each->lead - (seconded ? SECONDED_LEAD : CLEAR_LEAD);

		if (margin > most) {
			most = margin;
			best = each;
		}
	}
	return best;
}

static void quote(const struct comparison *comparison, uint32_t sentence,
		  struct judgment *judgment)
{
	const struct passage_index *source = comparison->source;

	vec_push(&judgment->evidence,
		 span_text(source->text, source->sentences.at[sentence].span));
}

/* The closest sentence, and each further one that adds words of the claim. */
static void quote_fewest(const struct comparison *comparison,
			 struct judgment *judgment)
{
	const struct words *words = &comparison->words;
	const struct sentence_numbers *picked = &comparison->picked;
	bool *shown = xcalloc(words->len, sizeof(bool));

	for (size_t i = 0; i < picked->len; i++) {
		size_t added = 0;

		for (size_t w = 0; w < words->len; w++) {
			const struct word *word = &words->at[w];

			if (shown[w] || !word_is_content(word) ||
			    !comparison_sentence_has(comparison, picked->at[i],
						     word->key))
				continue;
			shown[w] = true;
			added += word->flags & WORD_NUMBER ? 2 : 1;
		}
		if (!i || added >= 2)
			quote(comparison, picked->at[i], judgment);
	}
	free(shown);
}

static jv list_of(struct str words)
{
	return words.len ? JV_ARRAY(json_of_str(words)) : jv_array();
}

static void add_extra(struct judgment *judgment, bool sure,
		      struct difference differs)
{
	jv extra = JSON_OBJECT({"sure", sure ? jv_true() : jv_invalid()});

	if (differs.claimed.len)
		json_set(&extra, "differs",
			 JSON_OBJECT({"claim", list_of(differs.claimed)},
				     {"source", list_of(differs.stated)}));
	json_dump(&judgment->extra, extra);
}

void explain_support(const struct comparison *comparison,
		     struct judgment *judgment)
{
	judgment->verdict = VERDICT_SUPPORTED;
	buf_puts(&judgment->reason, "the source states it");
	quote_fewest(comparison, judgment);
}

/* The word that the model doubts, or the figure or name that it is part of. */
static struct str suspect_word(const struct comparison *comparison)
{
	struct str word = comparison->suspect;

	if (comparison->features.worst_error <= 0)
		return (struct str){0};
	while (word.len && strchr(".,;:!?)'\"", word.ptr[word.len - 1]))
		word.len--;
	while (word.len && strchr("('\"", *word.ptr))
		word = str_from(word, 1);
	for (size_t i = 0; i < comparison->details.len; i++)
		if (overlap(word, comparison->details.at[i]) &&
		    comparison->details.at[i].len >= word.len)
			return comparison->details.at[i];
	/* "The" or "not" alone would tell a reader nothing. */
	size_t found = words_find(&comparison->words, word_key(word));

	if (found == NOT_FOUND ||
	    !word_is_content(&comparison->words.at[found]))
		word.len = 0;
	return word;
}

void explain_contradiction(const struct comparison *comparison, bool sure,
			   struct judgment *judgment)
{
	const struct features *features = &comparison->features;
	const struct difference *found = explain_find_difference(comparison);
	struct difference differs = {suspect_word(comparison)};
	struct buf *reason = &judgment->reason;

	judgment->verdict = VERDICT_CONTRADICTED;
	if (found)
		buf_printf(reason, "the source says %.*s, the claim %.*s",
			   STR_ARG(found->stated), STR_ARG(found->claimed));
	else if (features->negation_added > 0.5)
		buf_puts(reason, "the claim denies what the source states");
	else if (features->negation_dropped > 0.5)
		buf_puts(reason, "the source denies what the claim states");
	else if (differs.claimed.len)
		buf_printf(reason, "the source disagrees with “%.*s”",
			   STR_ARG(differs.claimed));
	else
		buf_puts(reason, "the source says otherwise");
	if (found)
		quote(comparison, found->sentence, judgment);
	else
		quote_fewest(comparison, judgment);
	add_extra(judgment, sure, found ? *found : differs);
}

void explain_gap(const struct comparison *comparison, bool sure,
		 struct judgment *judgment)
{
	const struct features *features = &comparison->features;
	bool partly =
		judgment->relevant && features->in_premise >= ENOUGH_IN_COMMON;
	struct buf *reason = &judgment->reason;
	struct str lacking = {0};
	struct str doubted =
		features->missing_run > 1
			? utf8_head(comparison->uncovered, QUOTED_CHARACTERS)
			: suspect_word(comparison);

	judgment->verdict = partly ? VERDICT_PARTIAL : VERDICT_ABSENT;
	if (!judgment->relevant) {
		buf_puts(reason, "the source is about something else");
	} else if (comparison->unfound.len) {
		lacking = comparison->unfound;
		buf_printf(reason, "the source never mentions %.*s",
			   STR_ARG(lacking));
	} else if (!partly) {
		buf_puts(reason, "no passage of the source states it");
	} else if (features->hedge_dropped > 0.5) {
		buf_puts(reason, "the source is less certain than the claim");
	} else if (doubted.len) {
		lacking = doubted;
		buf_printf(reason,
			   "the source backs part of it, but not “%.*s”",
			   STR_ARG(lacking));
	} else {
		buf_puts(
			reason,
			"the source comes close, but does not state all of it");
	}
	quote_fewest(comparison, judgment);
	add_extra(judgment, sure, (struct difference){lacking});
}

void explain_relevance(const struct comparison *comparison,
		       struct judgment *judgment)
{
	const struct words *words = &comparison->words;
	struct buf *reason = &judgment->relevant_reason;
	const char *link =
		judgment->relevant ? ", and speaks of " : ", with nothing on ";
	size_t listed = 0;

	buf_puts(reason, judgment->relevant
				 ? "the source is on the claim's topic"
				 : "the source is on another topic");
	for (size_t i = 0; i < words->len && listed < TOPIC_WORDS; i++) {
		const struct word *word = &words->at[i];

		if (word->flags & (WORD_FUNCTION | WORD_NUMBER) ||
		    (word->length < 5 && !(word->flags & WORD_CAPITAL)) ||
		    words_find(words, word->key) < i ||
		    comparison_source_has(comparison, word->key) !=
			    judgment->relevant)
			continue;
		buf_printf(reason, "%s“%.*s”", listed++ ? ", " : link,
			   STR_ARG(word_text(buf_str(&comparison->statement),
					     word)));
	}
}
