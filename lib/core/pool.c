#include "core/pool.h"

#include <sched.h>
#include <stdbool.h>
#include <string.h>
#include <sys/queue.h>

#include "core/diag.h"
#include "core/mem.h"

struct job {
	void (*run)(void *);
	void *argument;
	STAILQ_ENTRY(job) link;
};

struct pool {
	pthread_mutex_t lock;
	pthread_cond_t job_ready, all_done;
	STAILQ_HEAD(, job) queue;
	VEC(pthread_t) threads;
	size_t max_threads;
	size_t unfinished; /* jobs queued or running */
	bool closing;
};

size_t pool_cores(void)
{
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return 1;
	return (size_t)CPU_COUNT(&allowed);
}

pthread_t thread_start(void *(*run)(void *), void *argument)
{
	pthread_t thread;
	int cause = pthread_create(&thread, NULL, run, argument);

	if (cause)
		diag_die("cannot start a thread: %s", strerror(cause));
	return thread;
}

static void *work(void *argument)
{
	struct pool *pool = argument;

	pthread_mutex_lock(&pool->lock);
	while (!pool->closing) {
		struct job *job = STAILQ_FIRST(&pool->queue);

		if (!job) {
			pthread_cond_wait(&pool->job_ready, &pool->lock);
			continue;
		}
		STAILQ_REMOVE_HEAD(&pool->queue, link);
		pthread_mutex_unlock(&pool->lock);
		job->run(job->argument);
		free(job);
		pthread_mutex_lock(&pool->lock);
		if (--pool->unfinished == 0)
			pthread_cond_signal(&pool->all_done);
	}
	pthread_mutex_unlock(&pool->lock);
	return NULL;
}

struct pool *pool_new(size_t max_threads)
{
	struct pool *pool = xcalloc(1, sizeof(*pool));

	pthread_mutex_init(&pool->lock, NULL);
	pthread_cond_init(&pool->job_ready, NULL);
	pthread_cond_init(&pool->all_done, NULL);
	STAILQ_INIT(&pool->queue);
	pool->max_threads = max_threads;
	return pool;
}

void pool_submit(struct pool *pool, void (*run)(void *), void *argument)
{
	struct job *job = xcalloc(1, sizeof(*job));

	job->run = run;
	job->argument = argument;
	pthread_mutex_lock(&pool->lock);
	STAILQ_INSERT_TAIL(&pool->queue, job, link);
	pool->unfinished++;
	if (pool->threads.len < MIN(pool->unfinished, pool->max_threads))
		vec_push(&pool->threads, thread_start(work, pool));
	pthread_cond_signal(&pool->job_ready);
	pthread_mutex_unlock(&pool->lock);
}

void pool_free(struct pool *pool)
{
	pthread_mutex_lock(&pool->lock);
	while (pool->unfinished)
		pthread_cond_wait(&pool->all_done, &pool->lock);
	pool->closing = true;
	pthread_cond_broadcast(&pool->job_ready);
	pthread_mutex_unlock(&pool->lock);

	for (size_t i = 0; i < pool->threads.len; i++)
		pthread_join(pool->threads.at[i], NULL);
	vec_release(&pool->threads);
	pthread_cond_destroy(&pool->job_ready);
	pthread_cond_destroy(&pool->all_done);
	pthread_mutex_destroy(&pool->lock);
	free(pool);
}
