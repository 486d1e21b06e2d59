#include "judge/inference.h"

#include <math.h>

#include "core/json.h"
#include "judge/probes.inc"
#include "model/vector.h"

#define PROBE_WIDTH (COUNT(support_probe) - 1)

/*
 * A linear read-out of a token's state, in log odds; its last weight is the
 * bias. The classes often pass over one wrong word in a long claim, but the
 * state of that word shows it. tests/fit/fit.py fits them to the default model.
 */
static double probe(const float *weights, const float *state)
{
	return vector_dot(weights, state, PROBE_WIDTH) + weights[PROBE_WIDTH];
}

/* What the cache keeps. JSON numbers are exact, so a hit changes nothing. */
static jv answer_json(const struct classifier *classifier, struct str statement,
		      const float logits[INFERENCE_COUNT],
		      const struct token_states *states)
{
	jv classes = JV_ARRAY(jv_number(logits[0]), jv_number(logits[1]),
			      jv_number(logits[2]));
	double support = 0, topic = 0, errors = 0, worst = -INFINITY;
	double count = (double)states->count;
	size_t worst_token = 0;

	if (!states->count || states->width != PROBE_WIDTH ||
	    strcmp(states->model.hex, PROBED_MODEL) != 0)
		return JSON_OBJECT({"logits", classes});
	for (size_t i = 0; i < states->count; i++) {
		const float *state = states->rows + i * PROBE_WIDTH;
		double error = probe(error_probe, state);

		support += probe(support_probe, state);
		topic += probe(topic_probe, state);
		errors += error;
		if (error > worst) {
			worst = error;
			worst_token = i;
		}
	}

	struct str word =
		classifier_word_at(classifier, statement, worst_token);

	return JSON_OBJECT(
		{"logits", classes}, {"support", jv_number(support / count)},
		{"topic", jv_number(topic / count)},
		{"worst_error", jv_number(worst)},
		{"mean_error", jv_number(errors / count)},
		{"suspect", jv_number((double)(word.ptr - statement.ptr))});
}

/* Of one class against the other two. */
static double log_odds(const float logits[INFERENCE_COUNT], enum inference of)
{
	double a = logits[(of + 1) % INFERENCE_COUNT];
	double b = logits[(of + 2) % INFERENCE_COUNT];

	return logits[of] - MAX(a, b) - log1p(exp(-fabs(a - b)));
}

void inference_take_logits(struct features *features,
			   const float logits[INFERENCE_COUNT])
{
	features->entailment = log_odds(logits, ENTAILMENT);
	features->entailed = MAX(0, features->entailment);
	features->contradiction = log_odds(logits, CONTRADICTION);
	features->doubted_copy = MAX(0, 2 * features->in_sentence - 1) /
				 (1 + exp(features->entailment));
}

static void take_answer(struct comparison *comparison, jv answer)
{
	struct features *features = &comparison->features;
	float logits[INFERENCE_COUNT];

	for (size_t i = 0; i < INFERENCE_COUNT; i++)
		logits[i] = (float)json_number_at(
			json_item(json_at(answer, "logits"), i), "", 0);
	inference_take_logits(features, logits);
	comparison->probed = jv_is_valid(json_at(answer, "support"));
	if (!comparison->probed)
		return;

	struct str rest = str_from(buf_str(&comparison->statement),
				   (size_t)json_count_at(answer, "suspect"));

	comparison->suspect = str_cut(&rest, ' ');
	features->support = json_number_at(answer, "support", 0);
	features->topic = json_number_at(answer, "topic", 0);
	features->worst_error = json_number_at(answer, "worst_error", 0);
	features->likely_error = MAX(0, features->worst_error + 2);
	features->mean_error = json_number_at(answer, "mean_error", 0);
}

bool inference_measure(struct cache *cache, struct classifier *classifier,
		       struct comparison *comparison, struct buf *error)
{
	struct str premise = buf_str(&comparison->premise);
	struct str statement = buf_str(&comparison->statement);
	struct digest key = DIGEST(str_of(classifier_identity(classifier)),
				   STR(PROBES_DIGEST), premise, statement);
	struct token_states states = {0};
	float logits[INFERENCE_COUNT];
	struct buf entry = {0};
	bool ok = cache_get(cache, &key, &entry);

	if (!ok && classifier_run(classifier, premise, statement, logits,
				  &states, error)) {
		json_dump(&entry,
			  answer_json(classifier, statement, logits, &states));
		cache_put(cache, &key, buf_str(&entry));
		ok = true;
	}

	jv answer = json_parse(buf_str(&entry));

	take_answer(comparison, answer);
	jv_free(answer);
	buf_release(&entry);
	free(states.rows);
	return ok;
}
