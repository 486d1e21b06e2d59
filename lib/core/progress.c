#include "core/progress.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/diag.h"

#define QUIET_SECONDS 0.4
#define REDRAW_SECONDS 0.1

/*
 * The filters of a pipeline share the line. Each leaves the cursor at its
 * start and turns wrapping off meanwhile, so none can push another's down.
 */
#define LINE_BEGIN "\r\033[?7l"
#define LINE_END "\033[K\033[?7h\r"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static double next_draw;
static bool drawn;

static void draw(uint64_t done, uint64_t total, const char *what)
{
	static const char bar[] = "####################";
	const uint8_t width = sizeof(bar) - 1;

	if (total && done <= total)
		fprintf(stderr,
			LINE_BEGIN "%s: [%-*.*s] %" PRIu64 "/%" PRIu64
				   " %s" LINE_END,
			diag_program, width, (int)(done * width / total), bar,
			done, total, what);
	else
		fprintf(stderr, LINE_BEGIN "%s: %" PRIu64 " %s" LINE_END,
			diag_program, done, what);
	drawn = true;
}

void progress_show(uint64_t done, uint64_t total, const char *what)
{
	double now = clock_seconds();

	pthread_mutex_lock(&lock);
	if (next_draw <= 0) {
		next_draw = now + QUIET_SECONDS;
	} else if (now >= next_draw) {
		next_draw = now + REDRAW_SECONDS;
		if (isatty(STDERR_FILENO))
			draw(done, total, what);
	}
	pthread_mutex_unlock(&lock);
}

void progress_clear(void)
{
	pthread_mutex_lock(&lock);
	if (drawn)
		fputs("\r\033[K", stderr);
	drawn = false;
	pthread_mutex_unlock(&lock);
}
