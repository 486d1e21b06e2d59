#include "judge/local.h"

#include <stdatomic.h>

#include "core/pool.h"
#include "judge/inference.h"
#include "judge/verdict.h"
#include "text/language.h"

struct local_judge {
	struct judge judge;
	struct cache *cache;
	struct pool *pool;
	struct model {
		struct classifier *classifier;
		char *name; /* in a record */
		atomic_bool failed;
	} english, other; /* `other` is unset if a model was named */
	struct cascade cascade;
	atomic_long asked, sent_on;
};

static bool is_english(const char *language)
{
	return !language || strcmp(language, LANGUAGE_ENGLISH) == 0;
}

static void judge_pair(struct local_judge *local,
		       const struct question *question,
		       struct judgment *judgment)
{
	struct comparison comparison;

	comparison_init(&comparison, question);

	struct languages languages = {
		.claim = language_of(question->claim),
		.source = language_of(buf_str(&comparison.premise)),
	};
	bool english =
		is_english(languages.claim) && is_english(languages.source);
	struct model *model = english || !local->other.classifier
				      ? &local->english
				      : &local->other;

	judgment->judge = model->name;
	if (inference_measure(local->cache, model->classifier, &comparison,
			      &judgment->reason)) {
		verdict_reach(&comparison, languages, judgment);
	} else {
		judgment->verdict = VERDICT_ERROR;
		if (!atomic_exchange(&model->failed, true))
			diag_fail("%s", buf_cstr(&judgment->reason));
	}
	comparison_release(&comparison);
}

/*
 * What we could not read, an LLM may. Our failures are not sent on: a model
 * that would not download must not run up a bill.
 */
static bool is_doubtful(const struct judgment *judgment, struct cascade cascade)
{
	return judgment->verdict == VERDICT_UNREADABLE ||
	       (judgment->p >= cascade.low && judgment->p <= cascade.high);
}

static void answer(void *argument)
{
	struct inquiry *inquiry = argument;
	struct local_judge *local = (struct local_judge *)inquiry->judge;
	struct judge *dearer = local->cascade.dearer;

	judge_pair(local, &inquiry->question, &inquiry->judgment);
	if (dearer && is_doubtful(&inquiry->judgment, local->cascade)) {
		local->sent_on++;
		judgment_release(&inquiry->judgment);
		dearer->ask(dearer, inquiry);
	} else {
		inquiry->done(inquiry);
	}
}

static void ask(struct judge *judge, struct inquiry *inquiry)
{
	struct local_judge *local = (struct local_judge *)judge;

	inquiry->judge = judge;
	local->asked++;
	pool_submit(local->pool, answer, inquiry);
}

static void close_judge(struct judge *judge)
{
	struct local_judge *local = (struct local_judge *)judge;

	pool_free(local->pool);
	if (!local->cascade.dearer)
		return;
	if (local->asked)
		diag_note("the embedded judge left %ld of %ld (%.0f%%) to the "
			  "LLM",
			  (long)local->sent_on, (long)local->asked,
			  100.0 * (double)local->sent_on /
				  (double)local->asked);
	local->cascade.dearer->close(local->cascade.dearer);
}

static void model_open(struct model *model, const char *name)
{
	struct buf error = {0};

	model->classifier = classifier_open(
		name, (enum precision)classifier_precision, &error);
	if (!model->classifier)
		diag_die("%s", buf_cstr(&error));
	model->name = xasprintf("local:%s", classifier_name(model->classifier));
}

struct judge *local_judge_open(const char *model, const char *cache_root,
			       struct cascade cascade)
{
	struct local_judge *local = xcalloc(1, sizeof(*local));

	local->judge = (struct judge){ask, close_judge};
	local->cache = cache_open(cache_root, "inferences");
	model_open(&local->english, model);
	if (!model)
		model_open(&local->other, CLASSIFIER_MULTILINGUAL);
	local->pool = pool_new(pool_cores());
	local->cascade = cascade;
	return &local->judge;
}
