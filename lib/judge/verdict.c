#include "judge/verdict.h"

#include <math.h>

#include "judge/explain.h"
#include "judge/purpose.h"

/* Keeps a probability under a half, whatever the weights say. */
#define RULED_OUT 0.4

/* Logistic regressions: is it all there, none of it wrong, and on topic? */
struct weights {
	struct features covered, faithful, relevant;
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

double verdict_ceiling(const struct features *features)
{
	bool lacking = features->figure_missing > 0 ||
		       features->subject_missing > 0 ||
		       features->missing >= features->length;

	return lacking ? RULED_OUT : 1;
}

static const struct weights *weights_for(const struct comparison *comparison)
{
	const struct words *words = &comparison->words;
	size_t ideographs = 0;

	for (size_t i = 0; i < words->len; i++)
		ideographs += (words->at[i].flags & WORD_IDEOGRAPHS) != 0;
	if (ideographs * 2 > words->len)
		return &ideograph_weights;
	return comparison->probed ? &probed_weights : &plain_weights;
}

/* Words do not carry across, so only the model and the figures can speak. */
static void judge_across_languages(const struct comparison *comparison,
				   struct languages languages,
				   struct judgment *judgment)
{
	const struct features *features = &comparison->features;

	if (features->entailment > 0 && features->figure_missing == 0) {
		judgment->p = sigmoid(features->entailment / 2);
		explain_support(comparison, judgment);
	} else if (features->contradiction > 2 && features->in_sentence > 0.2) {
		judgment->p = RULED_OUT * sigmoid(features->entailment / 2);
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

/* Whether the source speaks of the same thing, and says something else. */
static bool is_contradicted(const struct comparison *comparison,
			    double faithful)
{
	const struct features *features = &comparison->features;

	if (features->in_premise < ENOUGH_IN_COMMON ||
	    features->subject_missing > 0 ||
	    (faithful > 0.7 && features->figure_missing == 0))
		return false;
	return features->contradiction > 0 || features->negation_added >= 1 ||
	       explain_find_difference(comparison);
}

void verdict_reach(const struct comparison *comparison,
		   struct languages languages, struct judgment *judgment)
{
	const struct features *features = &comparison->features;
	const struct weights *weights = weights_for(comparison);
	double faithful = probability(&weights->faithful, features);

	if (languages.claim && languages.source &&
	    languages.claim != languages.source && features->in_premise < 0.6) {
		judge_across_languages(comparison, languages, judgment);
		return;
	}
	judgment->p = probability(&weights->covered, features) * faithful *
		      verdict_ceiling(features);
	/* What supports a claim is on its topic. */
	judgment->relevant_p =
		MAX(judgment->p, probability(&weights->relevant, features));
	judgment->relevant = judgment->relevant_p >= 0.5;
	explain_relevance(comparison, judgment);

	bool contradicted =
		judgment->relevant && is_contradicted(comparison, faithful);
	const char *purpose = purpose_other(comparison->question,
					    buf_str(&comparison->statement),
					    judgment->p >= 0.5 || contradicted);

	if (purpose) {
		judgment->verdict = VERDICT_NOT_A_CLAIM;
		judgment->p = NAN;
		buf_printf(&judgment->reason, "the sentence is %s", purpose);
	} else if (judgment->p >= 0.5) {
		explain_support(comparison, judgment);
	} else if (contradicted) {
		explain_contradiction(comparison,
				      faithful < 0.2 &&
					      features->contradiction > 2,
				      judgment);
	} else {
		/* What we took for a name may be only a topic. */
		explain_gap(comparison,
			    judgment->p < 0.1 && features->subject_missing <= 0,
			    judgment);
	}
}
