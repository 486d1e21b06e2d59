#include "judge/local.h"

#include <stdatomic.h>

#include "core/pool.h"
#include "judge/inference.h"
#include "judge/verdict.h"
#include "model/classifier.h"
#include "text/language.h"

struct local_judge {
	struct judge judge;
	struct inferrer *inferrer;
	struct pool *pool;
	atomic_bool failed[2]; /* for other languages, and for English */
};

struct job {
	struct local_judge *local;
	const struct question *question;
	struct judgment *judgment;
	void (*done)(void *);
	void *argument;
};

static bool is_english(const char *language)
{
	return !language || strcmp(language, LANGUAGE_ENGLISH) == 0;
}

static void answer(void *argument)
{
	struct job *job = argument;
	struct local_judge *local = job->local;
	struct judgment *judgment = job->judgment;
	struct comparison comparison;

	comparison_init(&comparison, job->question);

	struct languages languages = {
		.claim = language_of(job->question->claim),
		.source = language_of(buf_str(&comparison.premise)),
	};
	bool english =
		is_english(languages.claim) && is_english(languages.source);

	judgment->judge = inferrer_name(local->inferrer, english);
	if (inferrer_measure(local->inferrer, english, &comparison,
			     &judgment->reason)) {
		verdict_reach(&comparison, languages, judgment);
	} else {
		judgment->verdict = VERDICT_ERROR;
		if (!atomic_exchange(&local->failed[english], true))
			diag_fail("%s", buf_cstr(&judgment->reason));
	}
	comparison_release(&comparison);
	job->done(job->argument);
	free(job);
}

static void ask(struct judge *judge, const struct question *question,
		struct judgment *judgment, void (*done)(void *), void *argument)
{
	struct local_judge *local = (struct local_judge *)judge;
	struct job *job = xcalloc(1, sizeof(*job));

	*job = (struct job){local, question, judgment, done, argument};
	pool_submit(local->pool, answer, job);
}

static void close_judge(struct judge *judge)
{
	struct local_judge *local = (struct local_judge *)judge;

	pool_free(local->pool);
	inferrer_close(local->inferrer);
	free(local);
}

struct judge *local_judge_open(const char *model, const char *cache_root,
			       struct buf *error)
{
	struct inferrer *inferrer = inferrer_open(model, cache_root, error);

	if (!inferrer)
		return NULL;

	struct local_judge *local = xcalloc(1, sizeof(*local));

	local->judge = (struct judge){ask, close_judge};
	local->inferrer = inferrer;
	local->pool = pool_new(pool_cores());
	return &local->judge;
}
