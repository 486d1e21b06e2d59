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

static bool infer(struct inferrer *inferrer, struct classifier *classifier,
		  struct str premise, struct str hypothesis,
		  float logits[INFERENCE_COUNT], struct buf *error)
{
	struct digest key = DIGEST(str_of(classifier_identity(classifier)),
				   premise, hypothesis);

	if (recall(inferrer->cache, &key, logits))
		return true;
	if (!classifier_run(classifier, premise, hypothesis, logits, error))
		return false;
	remember(inferrer->cache, &key, logits);
	return true;
}

/* The statement with its likeliest error put right; false where it has none. */
static bool correct(const struct comparison *comparison, struct buf *out)
{
	struct str statement = buf_str(&comparison->statement);
	struct difference change = comparison->replaced;

	if (comparison->negation.len && change.lead < 0.3)
		change = (struct difference){comparison->negation};
	if (!change.claimed.len)
		return false;

	size_t at = (size_t)(change.claimed.ptr - statement.ptr);

	buf_add(out, str_slice(statement, 0, at));
	buf_add(out, change.stated);
	buf_add(out, str_from(statement, at + change.claimed.len));
	return true;
}

bool inferrer_measure(struct inferrer *inferrer, bool english,
		      struct comparison *comparison, struct buf *error)
{
	struct classifier *classifier =
		model_for(inferrer, english)->classifier;
	struct features *features = &comparison->features;
	struct str premise = buf_str(&comparison->premise);
	struct buf corrected = {0};
	float logits[INFERENCE_COUNT];

	if (!infer(inferrer, classifier, premise,
		   buf_str(&comparison->statement), logits, error))
		return false;
	features->entailment = log_odds(logits, ENTAILMENT);
	features->contradiction = log_odds(logits, CONTRADICTION);
	features->entailed = MAX(0, features->entailment);
	features->contradicted = MAX(0, features->contradiction + 2);
	features->replaced_lead = comparison->replaced.lead;

	/* The model is better at choosing between two than at judging one. */
	if (features->in_premise < 0.5 || !correct(comparison, &corrected))
		return true;

	bool ok = infer(inferrer, classifier, premise, buf_str(&corrected),
			logits, error);
	double gain = (log_odds(logits, ENTAILMENT) - features->entailment) / 4;

	features->correction_gain = MAX(0, MIN(gain, 1));
	features->correction_loss = MAX(0, MIN(-gain, 1));
	features->correction_holds = log_odds(logits, ENTAILMENT);
	buf_release(&corrected);
	return ok;
}
