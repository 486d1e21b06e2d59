#include "stats/rate.h"

const struct rate_spec rate_specs[RATE_COUNT] = {
	[RATE_SUCCESS] = {"success", "Success"},
	[RATE_LINK_WORKS] = {"link_works", "Link works"},
	[RATE_RELEVANT] = {"relevant", "Relevant content", true},
	[RATE_FACT_CHECK] = {"fact_check", "Fact check", true},
	[RATE_VERIFIED] = {"verified", "Verified", true},
	[RATE_COVERAGE] = {"coverage", "Coverage"},
	[RATE_SENTENCES_SUPPORTED] = {"sentences_supported",
				      "Sentences supported"},
};

const char *const scope_names[SCOPE_COUNT] = {"", "direct", "inferred"};

enum mark rate_mark(enum rate_kind kind, struct profile profile)
{
	enum mark fact = mark_of(verdict_score(profile.verdict));

	switch (kind) {
	case RATE_LINK_WORKS:
		return profile.works;
	case RATE_RELEVANT:
		return profile.relevant;
	case RATE_FACT_CHECK:
		return fact;
	case RATE_VERIFIED:
		return fact == MARK_NONE && profile.dead ? MARK_FAIL : fact;
	case RATE_COVERAGE:
		if (fact != MARK_NONE || profile.dead)
			return MARK_PASS;
		return profile.verdict == VERDICT_NOT_A_CLAIM ? MARK_NONE
							      : MARK_FAIL;
	default:
		return MARK_NONE;
	}
}

static void add(struct cluster *trials, enum scope scope, bool inferred,
		enum mark mark, double count)
{
	if (mark != MARK_NONE &&
	    scope != (inferred ? SCOPE_DIRECT : SCOPE_INFERRED))
		cluster_merge(trials,
			      cluster_of(mark == MARK_PASS ? count : 0, count));
}

struct cluster rate_count(const struct tally_report *report, enum scope scope,
			  enum rate_kind kind)
{
	struct cluster trials = {0};

	if (kind == RATE_SUCCESS) {
		if (scope == SCOPE_ALL && report->records && !report->failed)
			trials = cluster_of(report->resolved, 1);
	} else if (kind == RATE_SENTENCES_SUPPORTED) {
		for (struct keyset_walk walk = keyset_walk(&report->sentences);
		     keyset_next(&walk);)
			add(&trials, scope, outcome_is_inferred(walk.flags),
			    mark_of(outcome_score(walk.flags)), 1);
	} else {
		for (size_t i = 0; i < report->profile_count; i++) {
			struct profile_count pairs = report->profiles[i];

			add(&trials, scope, pairs.profile.inferred,
			    rate_mark(kind, pairs.profile), pairs.count);
		}
	}
	return trials;
}
