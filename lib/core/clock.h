#ifndef CITE_CORE_CLOCK_H
#define CITE_CORE_CLOCK_H

#include <pthread.h>
#include <time.h>

/* Seconds since some fixed moment, on a clock that is never set back. */
static inline double clock_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* pthread_cond_wait(), until `moment` on that clock at the latest. */
static inline void clock_wait(pthread_cond_t *condition, pthread_mutex_t *lock,
			      double moment)
{
	struct timespec until = {.tv_sec = (time_t)moment};

	until.tv_nsec = (long)((moment - (double)until.tv_sec) * 1e9);
	pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &until);
}

#endif
