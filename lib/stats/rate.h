/* What each rate counts; cite-summarize(1) says it in words. */
#ifndef CITE_STATS_RATE_H
#define CITE_STATS_RATE_H

#include "stats/interval.h"
#include "stats/tally.h"

enum rate_kind {
	RATE_SUCCESS,
	RATE_LINK_WORKS,
	RATE_RELEVANT,
	RATE_FACT_CHECK,
	RATE_VERIFIED,
	RATE_COVERAGE,
	RATE_SENTENCES_SUPPORTED,
	RATE_COUNT,
};

extern const struct rate_spec {
	const char *name, *title; /* "link_works", and "Link works" */
	bool corrected;		  /* by labels; see correction.h */
} rate_specs[RATE_COUNT];

/* Which citations a rate is over. */
enum scope {
	SCOPE_ALL,
	SCOPE_DIRECT,
	SCOPE_INFERRED,
	SCOPE_COUNT
};

/* "direct" or "inferred", and "" for all. */
extern const char *const scope_names[SCOPE_COUNT];

/* How a pair counts toward a rate of pairs. */
enum mark rate_mark(enum rate_kind kind, struct profile profile);

/* What one report counts toward a rate, with each trial weighing 1. */
struct cluster rate_count(const struct tally_report *report, enum scope scope,
			  enum rate_kind kind);

#endif
