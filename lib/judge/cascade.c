#include "judge/cascade.h"

#include <stdatomic.h>

struct cascade {
	struct judge judge;
	struct judge *first, *second;
	struct band doubtful;
	atomic_long asked, sent_on;
};

struct referral {
	struct cascade *cascade;
	const struct question *question;
	struct judgment *judgment;
	void (*done)(void *);
	void *argument;
};

bool band_parse(const char *text, struct band *band)
{
	char *comma, *end;

	band->low = strtod(text, &comma);
	if (comma == text || *comma != ',')
		return false;
	band->high = strtod(comma + 1, &end);
	return end > comma + 1 && !*end && band->low >= 0 &&
	       band->low <= band->high && band->high <= 1;
}

/*
 * What the first judge could not read, the second may. Its failures are not
 * sent on: a model that would not download must not run up a bill.
 */
static bool is_doubtful(const struct judgment *judgment, struct band band)
{
	return judgment->verdict == VERDICT_UNREADABLE ||
	       (judgment->p >= band.low && judgment->p <= band.high);
}

static void refer(void *argument)
{
	struct referral referral = *(struct referral *)argument;
	struct cascade *cascade = referral.cascade;

	free(argument);
	if (!is_doubtful(referral.judgment, cascade->doubtful)) {
		referral.done(referral.argument);
		return;
	}
	cascade->sent_on++;
	judgment_release(referral.judgment);
	cascade->second->ask(cascade->second, referral.question,
			     referral.judgment, referral.done,
			     referral.argument);
}

static void ask(struct judge *judge, const struct question *question,
		struct judgment *judgment, void (*done)(void *), void *argument)
{
	struct cascade *cascade = (struct cascade *)judge;
	struct referral *referral = xcalloc(1, sizeof(*referral));

	*referral =
		(struct referral){cascade, question, judgment, done, argument};
	cascade->asked++;
	cascade->first->ask(cascade->first, question, judgment, refer,
			    referral);
}

static void close_judge(struct judge *judge)
{
	struct cascade *cascade = (struct cascade *)judge;
	long asked = cascade->asked, sent_on = cascade->sent_on;

	cascade->first->close(cascade->first);
	if (asked)
		diag_note("the embedded judge left %ld of %ld (%.0f%%) to the "
			  "LLM",
			  sent_on, asked,
			  100.0 * (double)sent_on / (double)asked);
	cascade->second->close(cascade->second);
	free(cascade);
}

struct judge *cascade_open(struct judge *first, struct judge *second,
			   struct band doubtful)
{
	struct cascade *cascade = xcalloc(1, sizeof(*cascade));

	cascade->judge = (struct judge){ask, close_judge};
	cascade->first = first;
	cascade->second = second;
	cascade->doubtful = doubtful;
	return &cascade->judge;
}
