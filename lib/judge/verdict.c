#include "judge/verdict.h"

#include <math.h>

#include "core/json.h"
#include "core/utf8.h"
#include "judge/claim.h"

#define QUOTED_CHARACTERS 80

/* Two logistic regressions: is it all there, and is none of it wrong? */
struct weights {
	struct features covered, faithful;
};

#include "judge/weights.inc"

static double sigmoid(double x)
{
	return 1 / (1 + exp(-x));
}

static double probability(const struct features *weights,
			  const struct features *features)
{
	double sum = 0;

#define X(name) sum += weights->name * features->name;
	FEATURES(X)
#undef X
	return sigmoid(sum);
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
			added += word->flags & (WORD_NUMBER | WORD_CAPITAL) ? 2
									    : 1;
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

static void add_extra(struct judgment *judgment, bool sure, struct str claimed,
		      struct str stated)
{
	jv extra = jv_object();

	if (sure)
		json_set(&extra, "sure", jv_true());
	if (claimed.len)
		json_set(&extra, "differs",
			 JV_OBJECT(jv_string("claim"), list_of(claimed),
				   jv_string("source"), list_of(stated)));
	json_dump(&judgment->extra, extra);
}

static void explain_contradiction(const struct comparison *comparison,
				  bool sure, struct judgment *judgment)
{
	const struct features *features = &comparison->features;
	struct difference replaced = comparison->replaced;
	double negation =
		MAX(features->negation_added, features->negation_dropped);

	judgment->verdict = VERDICT_CONTRADICTED;
	if (replaced.lead >= 0.3) {
		buf_printf(&judgment->reason,
			   "the source says %.*s, the claim %.*s",
			   STR_ARG(replaced.stated), STR_ARG(replaced.claimed));
		quote(comparison, replaced.sentence, judgment);
		add_extra(judgment, sure, replaced.claimed, replaced.stated);
		return;
	}
	buf_puts(&judgment->reason,
		 negation < 0.3 ? "the source says otherwise"
		 : features->negation_added > 0
			 ? "the claim denies what the source states"
			 : "the source denies what the claim states");
	quote_fewest(comparison, judgment);
	add_extra(judgment, sure, (struct str){0}, (struct str){0});
}

static void explain_gap(const struct comparison *comparison, bool sure,
			struct judgment *judgment)
{
	const struct features *features = &comparison->features;
	struct str lacking = comparison->unfound;
	bool partly = judgment->relevant && features->in_premise >= 0.45;

	judgment->verdict = partly ? VERDICT_PARTIAL : VERDICT_ABSENT;
	if (!judgment->relevant) {
		buf_puts(&judgment->reason,
			 "the source is about something else");
		lacking.len = 0;
	} else if (lacking.len) {
		buf_printf(&judgment->reason, "the source never mentions %.*s",
			   STR_ARG(lacking));
	} else if (partly && features->missing_run > 1) {
		lacking = utf8_head(comparison->uncovered, QUOTED_CHARACTERS);
		buf_printf(&judgment->reason,
			   "the source backs part of it, but not “%.*s”",
			   STR_ARG(lacking));
	} else {
		buf_puts(&judgment->reason,
			 partly ? "the source comes close, but does not state "
				  "all of it"
				: "no passage of the source states it");
	}
	quote_fewest(comparison, judgment);
	add_extra(judgment, sure, lacking, (struct str){0});
}

static void judge_relevance(const struct comparison *comparison,
			    struct judgment *judgment)
{
	const struct words *words = &comparison->words;
	struct str statement = buf_str(&comparison->statement);
	struct buf *reason = &judgment->relevant_reason;
	size_t listed = 0;

	/* What supports a claim is on its topic. */
	judgment->relevant_p =
		MAX(judgment->p,
		    probability(&relevance_weights, &comparison->features));
	judgment->relevant = judgment->relevant_p >= 0.5;
	buf_puts(reason, judgment->relevant
				 ? "the source is on the claim's topic"
				 : "the source is on another topic");
	for (size_t i = 0; i < words->len && listed < 3; i++) {
		const struct word *word = &words->at[i];

		if (word->flags & (WORD_FUNCTION | WORD_NUMBER) ||
		    (word->length < 5 && !(word->flags & WORD_CAPITAL)) ||
		    words_find(words, word->key) < i ||
		    comparison_source_has(comparison, word->key) !=
			    judgment->relevant)
			continue;
		buf_printf(reason, "%s“%.*s”",
			   listed++		? ", "
			   : judgment->relevant ? ", and speaks of "
						: ", with nothing on ",
			   STR_ARG(word_text(statement, word)));
	}
}

/* Words do not carry across, so only the model and the figures can speak. */
static void judge_across_languages(const struct comparison *comparison,
				   struct languages languages,
				   struct judgment *judgment)
{
	const struct features *features = &comparison->features;
	bool figure_lacking =
		features->figure_missing + features->year_missing > 0;

	if (features->entailment > 0 && !figure_lacking) {
		judgment->verdict = VERDICT_SUPPORTED;
		judgment->p = sigmoid(features->entailment / 2);
		buf_printf(&judgment->reason, "the source states it, in %s",
			   languages.source);
		quote_fewest(comparison, judgment);
	} else if (features->contradiction > 2 && features->in_sentence > 0.2) {
		judgment->p = sigmoid(MIN(features->entailment, 0) / 2);
		explain_contradiction(comparison, false, judgment);
	} else {
		judgment->verdict = VERDICT_UNREADABLE;
		buf_printf(&judgment->reason,
			   "the claim is in %s and the source in %s, and the "
			   "passage could not be found",
			   languages.claim, languages.source);
		return;
	}
	judgment->relevant = 1;
	buf_puts(&judgment->relevant_reason,
		 "the source has a passage on the claim's topic");
}

static bool has_ideographs(const struct words *words)
{
	size_t count = 0;

	for (size_t i = 0; i < words->len; i++)
		count += (words->at[i].flags & WORD_IDEOGRAPHS) != 0;
	return count * 2 > words->len;
}

void verdict_reach(const struct comparison *comparison,
		   struct languages languages, struct judgment *judgment)
{
	const struct features *features = &comparison->features;
	const struct weights *weights = has_ideographs(&comparison->words)
						? &ideograph_weights
						: &alphabet_weights;
	double covered = probability(&weights->covered, features);
	double faithful = probability(&weights->faithful, features);

	if (languages.claim && languages.source &&
	    languages.claim != languages.source && features->in_premise < 0.6) {
		judge_across_languages(comparison, languages, judgment);
		return;
	}
	judgment->p = covered * faithful;
	judge_relevance(comparison, judgment);

	const char *purpose = claim_other_purpose(
		comparison->question->claim, buf_str(&comparison->statement));

	if (judgment->p >= 0.5) {
		judgment->verdict = VERDICT_SUPPORTED;
		buf_puts(&judgment->reason, "the source states it");
		quote_fewest(comparison, judgment);
	} else if (purpose) {
		judgment->verdict = VERDICT_NOT_A_CLAIM;
		judgment->p = NAN;
		buf_printf(&judgment->reason, "the sentence is %s", purpose);
	} else if (judgment->relevant && features->in_premise >= 0.45 &&
		   faithful < 0.5 &&
		   (features->contradiction > 0 ||
		    comparison->replaced.lead >= 0.6)) {
		explain_contradiction(comparison,
				      faithful < 0.1 &&
					      features->contradiction > 2,
				      judgment);
	} else {
		explain_gap(comparison, judgment->p < 0.1, judgment);
	}
}
