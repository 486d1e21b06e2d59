#include "net/capacity.h"

#include <sys/resource.h>

#include "core/clock.h"

#define MIN_WINDOW 64
#define FIRST_WINDOW 400
#define QUICK_SECONDS 1.0
#define SLOW_SECONDS 5.0
#define MAX_RUNNING 1024
/* Two addresses may be tried at once, and idle connections are kept. */
#define DESCRIPTORS_PER_JOB 4
#define OTHER_DESCRIPTORS 48

/* Takes all the descriptors that we may have, and says how far they go. */
static size_t affordable_jobs(void)
{
	rlim_t wanted = MAX_RUNNING * DESCRIPTORS_PER_JOB + OTHER_DESCRIPTORS;
	struct rlimit limit = {0};

	if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < wanted) {
		limit.rlim_cur = MIN(wanted, limit.rlim_max);
		setrlimit(RLIMIT_NOFILE, &limit);
		getrlimit(RLIMIT_NOFILE, &limit);
	}
	if (limit.rlim_cur < OTHER_DESCRIPTORS + DESCRIPTORS_PER_JOB)
		return 1;
	return (MIN(limit.rlim_cur, wanted) - OTHER_DESCRIPTORS) /
	       DESCRIPTORS_PER_JOB;
}

void capacity_init(struct capacity *capacity)
{
	*capacity = (struct capacity){.window = FIRST_WINDOW,
				      .ceiling = affordable_jobs()};
}

size_t capacity_room(const struct capacity *capacity)
{
	size_t limit = MIN(capacity->window, capacity->ceiling);

	return limit - MIN(capacity->running, limit);
}

void capacity_leave(struct capacity *capacity, const struct job *job)
{
	double seconds = clock_seconds() - job->began;

	capacity->running--;
	if (job->has_body && seconds < QUICK_SECONDS)
		capacity->window = MIN(capacity->window + 1, MAX_RUNNING);
	else if (job->has_body && seconds > SLOW_SECONDS)
		capacity->window = MAX(capacity->window - 1, MIN_WINDOW);
}
