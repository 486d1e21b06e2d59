#ifndef CITE_CORE_CLOCK_H
#define CITE_CORE_CLOCK_H

#include <time.h>

/* Seconds since some fixed moment, on a clock that is never set back. */
static inline double clock_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif
