#include "judge/inference.h"

#include <math.h>

#include "core/cache.h"
#include "core/json.h"
#include "model/classifier.h"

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

/* An entry is the logits as a JSON array, with digits enough to be exact. */
static bool recall(struct cache *cache, const struct digest *key,
		   float logits[INFERENCE_COUNT])
{
	struct buf entry = {0};
	bool found = cache_get(cache, key, &entry);
	jv numbers = json_parse(buf_str(&entry));

	for (size_t i = 0; i < INFERENCE_COUNT; i++) {
		logits[i] =
			(float)json_number_at(json_item(numbers, i), "", NAN);
		found &= isfinite(logits[i]) != 0;
	}
	jv_free(numbers);
	buf_release(&entry);
	return found;
}

static void remember(struct cache *cache, const struct digest *key,
		     const float logits[INFERENCE_COUNT])
{
	char *entry = xasprintf("[%.9g,%.9g,%.9g]\n", logits[ENTAILMENT],
				logits[NEUTRAL], logits[CONTRADICTION]);

	cache_put(cache, key, str_of(entry));
	free(entry);
}

/* Of one class against the other two. */
static double log_odds(const float logits[INFERENCE_COUNT], enum inference of)
{
	double a = logits[(of + 1) % INFERENCE_COUNT];
	double b = logits[(of + 2) % INFERENCE_COUNT];

	return logits[of] - MAX(a, b) - log1p(exp(-fabs(a - b)));
}

bool inferrer_measure(struct inferrer *inferrer, bool english,
		      struct comparison *comparison, struct buf *error)
{
	struct classifier *classifier =
		model_for(inferrer, english)->classifier;
	struct str premise = buf_str(&comparison->premise);
	struct str statement = buf_str(&comparison->statement);
	struct digest key = DIGEST(str_of(classifier_identity(classifier)),
				   premise, statement);
	float logits[INFERENCE_COUNT];

	if (!recall(inferrer->cache, &key, logits)) {
		if (!classifier_run(classifier, premise, statement, logits,
				    error))
			return false;
		remember(inferrer->cache, &key, logits);
	}
	comparison->features.entailment = log_odds(logits, ENTAILMENT);
	comparison->features.contradiction = log_odds(logits, CONTRADICTION);
	return true;
}
