#include "stats/rate.h"

static const struct {
	const char *name, *title;
} rates[RATE_COUNT] = {
	[RATE_SUCCESS] = {"success", "Success"},
	[RATE_LINK_WORKS] = {"link_works", "Link works"},
	[RATE_RELEVANT] = {"relevant", "Relevant content"},
	[RATE_FACT_CHECK] = {"fact_check", "Fact check"},
	[RATE_VERIFIED] = {"verified", "Verified"},
	[RATE_COVERAGE] = {"coverage", "Coverage"},
	[RATE_SENTENCES_SUPPORTED] = {"sentences_supported",
				      "Sentences supported"},
};

const char *rate_name(enum rate_kind kind)
{
	return rates[kind].name;
}

const char *rate_title(enum rate_kind kind)
{
	return rates[kind].title;
}

const char *scope_name(enum scope scope)
{
	static const char *const names[SCOPE_COUNT] = {"", "direct",
						       "inferred"};

	return names[scope];
}

enum mark rate_mark(enum rate_kind kind, const struct profile *profile)
{
	enum mark fact = mark_of(verdict_score(profile->verdict));

	switch (kind) {
	case RATE_LINK_WORKS:
		return profile->works;
	case RATE_RELEVANT:
		return profile->relevant;
	case RATE_FACT_CHECK:
		return fact;
	case RATE_VERIFIED:
		return fact == MARK_NONE && profile->dead ? MARK_FAIL : fact;
	case RATE_COVERAGE:
		if (fact != MARK_NONE || profile->dead)
			return MARK_PASS;
		return profile->verdict == VERDICT_NOT_A_CLAIM ? MARK_NONE
							       : MARK_FAIL;
	default:
		return MARK_NONE;
	}
}

static bool in_scope(enum scope scope, bool inferred)
{
	return scope != (inferred ? SCOPE_DIRECT : SCOPE_INFERRED);
}

static void add(struct fraction *fraction, enum mark mark, uint64_t count)
{
	fraction->k += mark == MARK_PASS ? count : 0;
	fraction->n += mark != MARK_NONE ? count : 0;
}

struct fraction rate_count(const struct tally_report *report, enum scope scope,
			   enum rate_kind kind)
{
	struct fraction fraction = {0};

	if (kind == RATE_SUCCESS) {
		if (scope == SCOPE_ALL && report->recorded && !report->failed)
			add(&fraction, mark_of(report->resolved), 1);
	} else if (kind == RATE_SENTENCES_SUPPORTED) {
		for (size_t i = 0; i < report->sentences.cap; i++) {
			unsigned signs =
				report->sentences.slots[i] & KEYSET_FLAGS;

			if (in_scope(scope, outcome_is_inferred(signs)))
				add(&fraction, mark_of(outcome_score(signs)),
				    1);
		}
	} else {
		for (size_t i = 0; i < report->profile_count; i++) {
			const struct profile_count *pairs =
				&report->profiles[i];

			if (in_scope(scope, pairs->profile.inferred))
				add(&fraction, rate_mark(kind, &pairs->profile),
				    pairs->count);
		}
	}
	return fraction;
}
