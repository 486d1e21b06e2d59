/*
 * Rates by group, with their intervals; cite-summarize(1) defines them.
 * Records may come in any order, and are not kept.
 */
#ifndef CITE_STATS_SUMMARY_H
#define CITE_STATS_SUMMARY_H

#include "stats/baseline.h"
#include "stats/interval.h"
#include "stats/labels.h"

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

struct rate {
	uint64_t k, n;
	struct estimate pooled; /* k / n */
	struct estimate mean;	/* of each report's own rate */
	size_t reports;		/* those with an `n` above 0 */
};

struct group {
	/* Raw JSON for each field grouped by; "null" where it is missing. */
	const struct str *values;
	uint64_t reports, pairs, urls;
	struct rate rates[RATE_COUNT];
	uint64_t outcomes[OUTCOME_COUNT]; /* of sentences */
};

/* All that it points to is borrowed until summary_free(), and may be NULL. */
struct summary_setup {
	const char *const *by; /* dotted paths, or "host" */
	size_t by_count;
	struct labels *labels; /* they overrule the judge */
	const struct baseline *baseline;
};

struct summary;

struct summary *summary_new(const struct summary_setup *setup);
void summary_free(struct summary *summary);

/* Counts a pair or a report, and ignores records of other types. */
void summary_add(struct summary *summary, struct record *record);

/*
 * Once, after the last record: the groups, in order of their values, numbers
 * by size. They are borrowed. Without `by` there is always exactly one.
 */
const struct group *summary_finish(struct summary *summary, size_t *count);

#endif
