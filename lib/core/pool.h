/* Worker threads that take jobs in the order given. */
#ifndef CITE_CORE_POOL_H
#define CITE_CORE_POOL_H

#include <pthread.h>
#include <stddef.h>

struct pool;

/* The processors that this process may run on. */
size_t pool_cores(void);

/* Threads start as jobs need them, up to `max_threads`. */
struct pool *pool_new(size_t max_threads);

/* Never blocks, so the caller bounds the queue. Jobs may submit jobs. */
void pool_submit(struct pool *pool, void (*run)(void *), void *argument);

/* Finishes every job first. */
void pool_free(struct pool *pool);

/* Starts one joinable thread, or ends the program. */
pthread_t thread_start(void *(*run)(void *), void *argument);

#endif
