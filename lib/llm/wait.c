#include "llm/wait.h"

#include <math.h>

#include "core/clock.h"

#define MAX_DOUBLINGS 5
/* A reset is when all of an allowance is back; some of it comes sooner. */
#define MAX_ALLOWANCE_WAIT 10

static const struct allowance {
	const char *remaining, *reset;
} allowances[] = {
	{"x-ratelimit-remaining-requests", "x-ratelimit-reset-requests"},
	{"x-ratelimit-remaining-tokens", "x-ratelimit-reset-tokens"},
	{"anthropic-ratelimit-requests-remaining",
	 "anthropic-ratelimit-requests-reset"},
	{"anthropic-ratelimit-tokens-remaining",
	 "anthropic-ratelimit-tokens-reset"},
	{"anthropic-ratelimit-input-tokens-remaining",
	 "anthropic-ratelimit-input-tokens-reset"},
	{"anthropic-ratelimit-output-tokens-remaining",
	 "anthropic-ratelimit-output-tokens-reset"},
};

double wait_asked(const struct http_reply *reply)
{
	char *text = str_dup(http_header(reply, "retry-after-ms"));
	char *end;
	double milliseconds = strtod(text, &end);
	bool given = end > text && milliseconds >= 0;

	free(text);
	return given ? milliseconds / 1000 : http_retry_after(reply);
}

/* Such as "6m0s" or "120ms". */
static double duration(const char *text)
{
	double seconds = 0;

	while (ascii_is_digit(*text)) {
		char *unit;
		double number = strtod(text, &unit);

		seconds += str_starts(str_of(unit), "ms") ? number / 1000
			   : *unit == 'm'		  ? number * 60
			   : *unit == 'h'		  ? number * 3600
							  : number;
		text = unit + strspn(unit, "hms");
	}
	return seconds;
}

static double seconds_to(struct str reset)
{
	char *text = str_dup(reset);
	struct tm moment = {0};
	double seconds = strptime(text, "%Y-%m-%dT%H:%M:%S", &moment)
				 ? difftime(timegm(&moment), time(NULL))
				 : duration(text);

	free(text);
	return seconds;
}

double wait_for_allowance(const struct http_reply *reply)
{
	double seconds = 0;

	for (size_t i = 0; i < COUNT(allowances); i++)
		if (str_is(http_header(reply, allowances[i].remaining), "0"))
			seconds = fmax(seconds,
				       seconds_to(http_header(
					       reply, allowances[i].reset)));
	return fmin(seconds, MAX_ALLOWANCE_WAIT);
}

double wait_backoff(double first, long tries)
{
	/* The clock's microseconds are chance enough to part the callers. */
	double chance = fmod(clock_seconds() * 1e4, 1);

	return ldexp(first, (int)MIN(tries, MAX_DOUBLINGS)) * (1 - chance / 4);
}
