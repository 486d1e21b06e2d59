#include "stats/outcome.h"

/* Partial summaries hold these bits, so none may change its meaning. */
enum sign {
	SIGN_SUPPORTS = 1 << 0,
	SIGN_SCORED = 1 << 1,
	SIGN_DEAD = 1 << 2,
	SIGN_MISMATCH = 1 << 3,
	SIGN_UNREAD = 1 << 4,
	SIGN_CONTRADICTS = 1 << 5,
	SIGN_FAILS = 1 << 6,
	SIGN_DOUBT = 1 << 7,
	SIGN_FAILS_JOINTLY = 1 << 8,
	SIGN_ONLY_INFERRED = 1 << 9,
	SIGN_DIRECT = 1 << 10,
	/* This one and the next four: one for each kind of finding. */
	SIGN_EARLIER = 1 << 11,
};

const char *const outcome_names[OUTCOME_COUNT] = {
	[OUTCOME_CONTRADICTED] = "contradicted",
	[OUTCOME_DEAD] = "dead",
	[OUTCOME_UNSUPPORTED] = "unsupported",
	[OUTCOME_MISATTRIBUTED] = "misattributed",
	[OUTCOME_DOUBTFUL] = "doubtful",
	[OUTCOME_UNCONFIRMED] = "unconfirmed",
	[OUTCOME_UNCHECKED] = "unchecked",
	[OUTCOME_SUPPORTED] = "supported",
	[OUTCOME_NOT_A_CLAIM] = "not_a_claim",
};

/* `sure_sign` is what a sure failure short of a contradiction counts as. */
static unsigned answer_signs(const struct answer *answer, bool inferred,
			     unsigned sure_sign)
{
	if (answer->score == SCORE_NULL)
		return 0;
	if (answer->score)
		return SIGN_SUPPORTS;
	if (answer->verdict == VERDICT_CONTRADICTED)
		return answer->sure ? SIGN_CONTRADICTS : SIGN_DOUBT;
	if (inferred)
		return SIGN_ONLY_INFERRED;
	return answer->sure ? sure_sign : SIGN_DOUBT;
}

unsigned outcome_signs(const struct pair *pair)
{
	const struct answer *fact = &pair->fact;
	/* Another source may supply the rest, which only `joint` can tell. */
	bool leaves_room = pair->siblings > 1 && !fact->reviewed &&
			   fact->verdict != VERDICT_ABSENT;
	unsigned signs =
		answer_signs(fact, pair->inferred,
			     leaves_room ? SIGN_DOUBT : SIGN_FAILS) |
		answer_signs(&pair->joint, pair->inferred, SIGN_FAILS_JOINTLY);

	if (fact->score != SCORE_NULL)
		signs |= SIGN_SCORED;
	else if (fact->verdict != VERDICT_NOT_A_CLAIM)
		signs |= SIGN_UNREAD;
	if (pair_is_dead(pair))
		signs |= SIGN_DEAD;
	if (pair->mismatch)
		signs |= SIGN_MISMATCH;
	if (!pair->inferred)
		signs |= SIGN_DIRECT;
	return signs;
}

enum outcome outcome_of(unsigned signs)
{
	bool supported = signs & SIGN_SUPPORTS;
	/* A source that we could not read may be the one that supports it. */
	bool open = supported || signs & SIGN_UNREAD;

	if (signs & SIGN_CONTRADICTS && !supported)
		return OUTCOME_CONTRADICTED;
	if (signs & SIGN_DEAD)
		return OUTCOME_DEAD;
	if (!open && (signs & SIGN_FAILS_JOINTLY ||
		      (signs & SIGN_FAILS && !(signs & SIGN_DOUBT))))
		return OUTCOME_UNSUPPORTED;
	if (signs & SIGN_MISMATCH)
		return OUTCOME_MISATTRIBUTED;
	if (signs & SIGN_CONTRADICTS || (!open && signs & SIGN_DOUBT))
		return OUTCOME_DOUBTFUL;
	if (supported)
		return OUTCOME_SUPPORTED;
	if (signs & SIGN_UNREAD)
		return OUTCOME_UNCHECKED;
	return signs & SIGN_ONLY_INFERRED ? OUTCOME_UNCONFIRMED
					  : OUTCOME_NOT_A_CLAIM;
}

int outcome_score(unsigned signs)
{
	if (!(signs & SIGN_SCORED))
		return SCORE_NULL;
	return signs & SIGN_SUPPORTS ? 1 : 0;
}

bool outcome_is_inferred(unsigned signs)
{
	return !(signs & SIGN_DIRECT);
}

unsigned outcome_sign_earlier(enum outcome outcome)
{
	return outcome_is_finding(outcome) ? (unsigned)SIGN_EARLIER << outcome
					   : 0;
}

bool outcome_is_new(unsigned signs)
{
	enum outcome outcome = outcome_of(signs);
	unsigned as_bad = outcome_sign_earlier(outcome) * 2 - SIGN_EARLIER;

	return outcome_is_finding(outcome) && !(signs & as_bad);
}
