#include "judge/inference.h"

#include <math.h>

#include "core/cache.h"
#include "core/json.h"
#include "judge/probes.h"

struct model {
	struct classifier *classifier;
	char *name;
};

struct inferrer {
	struct model english, other; /* `other` is unset if a model was named */
	struct cache *cache;
};

static bool model_open(struct model *model, const char *name, struct buf *error)
{
	model->classifier = classifier_open(
		name, (enum precision)classifier_precision, error);
	if (model->classifier)
		model->name = xasprintf("local:%s",
					classifier_name(model->classifier));
	return model->classifier;
}

static void model_close(struct model *model)
{
	if (model->classifier)
		classifier_close(model->classifier);
	free(model->name);
}

struct inferrer *inferrer_open(const char *model, const char *cache_root,
			       struct buf *error)
{
	struct inferrer *inferrer = xcalloc(1, sizeof(*inferrer));

	inferrer->cache = cache_open(cache_root, "inferences");
	if (model_open(&inferrer->english, model, error) &&
	    (model ||
	     model_open(&inferrer->other, CLASSIFIER_MULTILINGUAL, error)))
		return inferrer;
	inferrer_close(inferrer);
	return NULL;
}

void inferrer_close(struct inferrer *inferrer)
{
	model_close(&inferrer->english);
	model_close(&inferrer->other);
	cache_close(inferrer->cache);
	free(inferrer);
}

static const struct model *model_for(const struct inferrer *inferrer,
				     bool english)
{
	return english || !inferrer->other.classifier ? &inferrer->english
						      : &inferrer->other;
}

const char *inferrer_name(const struct inferrer *inferrer, bool english)
{
	return model_for(inferrer, english)->name;
}

/* What the cache keeps. JSON numbers are exact, so a hit changes nothing. */
static jv answer_json(const struct classifier *classifier, struct str statement,
		      const float logits[INFERENCE_COUNT],
		      const struct token_states *states)
{
	jv answer =
		JV_OBJECT(jv_string("logits"),
			  JV_ARRAY(jv_number(logits[0]), jv_number(logits[1]),
				   jv_number(logits[2])));
	struct probed probed;

	if (probes_read(states, &probed)) {
		json_set(&answer, "support", jv_number(probed.support));
		json_set(&answer, "topic", jv_number(probed.topic));
		json_set(&answer, "worst_error", jv_number(probed.worst_error));
		json_set(&answer, "mean_error", jv_number(probed.mean_error));

		struct str word = classifier_word_at(classifier, statement,
						     probed.worst_token);

		json_set(&answer, "suspect",
			 jv_number((double)(word.ptr - statement.ptr)));
	}
	return answer;
}

/* Replaces `entry` with the model's answer, from the cache if it is there. */
static bool infer(struct cache *cache, struct classifier *classifier,
		  const struct comparison *comparison, struct buf *entry,
		  struct buf *error)
{
	struct str premise = buf_str(&comparison->premise);
	struct str statement = buf_str(&comparison->statement);
	struct digest key =
		DIGEST(str_of(classifier_identity(classifier)),
		       str_of(probes_identity()), premise, statement);
	struct token_states states = {0};
	float logits[INFERENCE_COUNT];

	if (cache_get(cache, &key, entry))
		return true;

	bool ok = classifier_run(classifier, premise, statement, logits,
				 &states, error);

	if (ok) {
		json_dump(entry,
			  answer_json(classifier, statement, logits, &states));
		cache_put(cache, &key, buf_str(entry));
	}
	free(states.rows);
	return ok;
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

bool inferrer_measure(struct inferrer *inferrer, bool english,
		      struct comparison *comparison, struct buf *error)
{
	struct buf entry = {0};
	bool ok =
		infer(inferrer->cache, model_for(inferrer, english)->classifier,
		      comparison, &entry, error);
	jv answer = json_parse(buf_str(&entry));

	take_answer(comparison, answer);
	jv_free(answer);
	buf_release(&entry);
	return ok;
}
