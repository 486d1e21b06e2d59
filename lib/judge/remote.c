#include "judge/remote.h"

#include <sys/queue.h>

#include "core/clock.h"
#include "core/intern.h"
#include "core/pool.h"
#include "judge/consult.h"

/* How long a question waits for others on its source, in seconds. */
#define LINGER 0.25
#define BUCKETS 1024
/* Further causes of failure are in the records alone. */
#define MAX_CAUSES_SHOWN 10
/* Our guess for a dry run: two reasons and a quote, with no reasoning. */
#define ANSWER_TOKENS 150

/* The questions of one call. While it is open, more may join. */
struct batch {
	struct remote *remote;
	VEC(struct inquiry *) inquiries;
	double due;
	bool is_open;
	LIST_ENTRY(batch) in_bucket;
};

struct remote {
	struct judge judge;
	const char *name;
	struct consultant consultant;
	size_t batch_size;
	struct pool *pool;
	atomic_long asked, cached, failed;

	pthread_mutex_t lock;
	pthread_cond_t filled; /* some batch is as full as it will get */
	bool hurried;
	LIST_HEAD(bucket, batch) buckets[BUCKETS]; /* of the open ones */
	struct intern causes;
};

static void report_failure(struct remote *remote, struct str cause)
{
	pthread_mutex_lock(&remote->lock);

	size_t shown = intern_count(&remote->causes);

	if (shown < MAX_CAUSES_SHOWN &&
	    intern_add(&remote->causes, cause) == shown)
		diag_fail("no verdict: %.*s", STR_ARG(cause));
	pthread_mutex_unlock(&remote->lock);
}

static void deliver(struct remote *remote, struct inquiry *inquiry)
{
	struct judgment *judgment = &inquiry->judgment;

	judgment->judge = remote->name;
	judgment->rubric = digest_short(&remote->consultant.prompts.digest);
	if (judgment->verdict == VERDICT_ERROR) {
		remote->failed++;
		if (!inquiry->stopped)
			report_failure(remote, buf_str(&judgment->reason));
	}
	inquiry->done(inquiry);
}

/* Needs the lock. */
static void close_batch(struct batch *batch)
{
	LIST_REMOVE(batch, in_bucket);
	batch->is_open = false;
}

static void linger(struct batch *batch)
{
	struct remote *remote = batch->remote;

	pthread_mutex_lock(&remote->lock);
	while (batch->is_open && !remote->hurried &&
	       clock_seconds() < batch->due)
		clock_wait(&remote->filled, &remote->lock, batch->due);
	if (batch->is_open)
		close_batch(batch);
	pthread_mutex_unlock(&remote->lock);
}

static struct batch *batch_new(struct remote *remote, struct inquiry *first)
{
	struct batch *batch = xcalloc(1, sizeof(*batch));

	batch->remote = remote;
	batch->due = clock_seconds() + LINGER;
	vec_push(&batch->inquiries, first);
	return batch;
}

static void run_batch(void *argument)
{
	struct batch *batch = argument;
	struct remote *remote = batch->remote;

	linger(batch);
	if (batch->inquiries.len > 1)
		consult_together(&remote->consultant, batch->inquiries.at,
				 batch->inquiries.len);
	else
		consult_alone(&remote->consultant, batch->inquiries.at[0]);
	for (size_t i = 0; i < batch->inquiries.len; i++) {
		struct inquiry *inquiry = batch->inquiries.at[i];

		if (inquiry->settled)
			deliver(remote, inquiry);
		else
			pool_submit(remote->pool, run_batch,
				    batch_new(remote, inquiry));
	}
	vec_release(&batch->inquiries);
	free(batch);
}

static bool share_source(const struct question *a, const struct question *b)
{
	return str_equal(a->source, b->source) && str_equal(a->title, b->title);
}

static void join_batch(struct remote *remote, struct inquiry *inquiry)
{
	const struct question *question = &inquiry->question;
	struct bucket *bucket =
		&remote->buckets[str_hash(question->source) % BUCKETS];
	struct batch *batch;

	pthread_mutex_lock(&remote->lock);
	LIST_FOREACH(batch, bucket, in_bucket)
		if (share_source(&batch->inquiries.at[0]->question, question))
			break;
	if (batch) {
		vec_push(&batch->inquiries, inquiry);
	} else {
		batch = batch_new(remote, inquiry);
		batch->is_open = true;
		LIST_INSERT_HEAD(bucket, batch, in_bucket);
		pool_submit(remote->pool, run_batch, batch);
	}
	if (batch->inquiries.len == remote->batch_size) {
		close_batch(batch);
		pthread_cond_broadcast(&remote->filled);
	}
	pthread_mutex_unlock(&remote->lock);
}

static void ask(struct judge *judge, struct inquiry *inquiry)
{
	struct remote *remote = (struct remote *)judge;

	remote->asked++;
	inquiry->task = remote->consultant.prompts.first;
	if (consult_cache(&remote->consultant, inquiry)) {
		remote->cached++;
		deliver(remote, inquiry);
	} else {
		join_batch(remote, inquiry);
	}
}

static void hurry(struct judge *judge)
{
	struct remote *remote = (struct remote *)judge;

	pthread_mutex_lock(&remote->lock);
	remote->hurried = true;
	pthread_cond_broadcast(&remote->filled);
	pthread_mutex_unlock(&remote->lock);
}

static void close_judge(struct judge *judge)
{
	struct remote *remote = (struct remote *)judge;

	pool_free(remote->pool);

	struct llm_usage total = llm_total(remote->consultant.llm);
	long asked = remote->asked, cached = remote->cached;
	long failed = remote->failed;
	struct buf cost = {0};

	if (llm_settings.dry_run)
		total.output_tokens = ANSWER_TOKENS * (asked - cached);
	llm_usage_describe(&cost, total);
	diag_note("%ld claim%s for the LLM, %ld from the cache; %s %s", asked,
		  asked == 1 ? "" : "s", cached,
		  llm_settings.dry_run ? "would use" : "used", buf_cstr(&cost));
	if (failed)
		diag_fail("%ld left without a verdict; pipe the output through "
			  "again to finish",
			  failed);
	buf_release(&cost);
	llm_close(remote->consultant.llm);
}

struct judge *remote_judge_open(const char *name,
				const struct remote_settings *settings)
{
	struct llm *llm = llm_open(name);

	if (!llm)
		return NULL;

	struct remote *remote = xcalloc(1, sizeof(*remote));
	struct consultant *consultant = &remote->consultant;

	consultant->effort = settings->effort;
	consultant->llm = llm;
	consultant->cache = cache_open(settings->cache_root, "answers");
	consultant->reply_tokens = settings->reply_tokens;
	prompts_init(&consultant->prompts, settings->paper,
		     settings->relevance_rubric, settings->support_rubric);
	remote->judge = (struct judge){ask, close_judge, hurry};
	remote->name = name;
	remote->batch_size =
		settings->paper ? 1 : (size_t)settings->claims_per_call;
	remote->pool = pool_new((size_t)llm_settings.concurrency);
	pthread_mutex_init(&remote->lock, NULL);
	pthread_cond_init(&remote->filled, NULL);
	return &remote->judge;
}
