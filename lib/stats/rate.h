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

/* As in a record, "link_works", and for a person, "Link works". */
const char *rate_name(enum rate_kind kind);
const char *rate_title(enum rate_kind kind);

/* Which citations a rate is over. */
enum scope {
	SCOPE_ALL,
	SCOPE_DIRECT,
	SCOPE_INFERRED,
	SCOPE_COUNT
};

/* "direct" or "inferred", and "" for all. */
const char *scope_name(enum scope scope);

struct fraction {
	uint64_t k, n;
};

/* How a pair counts toward a rate of pairs. */
enum mark rate_mark(enum rate_kind kind, const struct profile *profile);

struct fraction rate_count(const struct tally_report *report, enum scope scope,
			   enum rate_kind kind);

#endif
