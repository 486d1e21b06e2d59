/*
 * One group's rates with their intervals, and its counts broken down.
 *
 *	tally_init(&tally, ...), then tally_add() for each record;
 *	tally_finish(&tally);
 *	for (size_t i = 0; i < tally.groups.len; i++)
 *		summary = summary_of(&tally, tally.order[i]);
 */
#ifndef CITE_STATS_SUMMARY_H
#define CITE_STATS_SUMMARY_H

#include "stats/correction.h"

struct rate {
	uint64_t k, n;
	struct estimate pooled; /* k / n */
	struct estimate mean;	/* of each report's own rate */
	size_t reports;		/* those with an `n` above 0 */
};

/* Why a pair could not be checked. */
enum gap {
	GAP_BLOCKED,
	GAP_UNREACHABLE,
	GAP_NO_URL,
	GAP_NOT_FETCHED,
	GAP_UNREADABLE,
	GAP_JUDGE_ERROR,
	GAP_NOT_JUDGED,
	GAP_COUNT,
};

/* Counts that add up to a whole: the first of sentences, the rest of pairs. */
enum breakdown {
	BY_OUTCOME,
	BY_LINK_CLASS,
	BY_LINK_STATE,
	BY_VERDICT,
	BY_GAP,
	BREAKDOWN_COUNT,
};

#define BREAKDOWN_MAX_PARTS STATE_COUNT

/* NULL past the last part. */
const char *breakdown_part_name(enum breakdown breakdown, unsigned part);

struct cost_total {
	uint64_t reports;   /* that give this cost */
	double total, mean; /* NAN where none does */
};

struct summary {
	const struct grouping *grouping; /* the tally's */
	size_t group;
	uint64_t reports, failed_reports, urls, dead_urls;
	uint64_t pairs, inferred, unseen, mismatched, labelled;
	uint64_t sentences, findings, new_findings;
	uint64_t parts[BREAKDOWN_COUNT][BREAKDOWN_MAX_PARTS];

	struct rate rates[SCOPE_COUNT][RATE_COUNT];
	struct corrected_rate corrected[RATE_COUNT];
	struct cost_total costs[COST_COUNT];
	const double *judge_tokens; /* by enum tokens */
};

struct summary summary_of(const struct tally *tally, size_t group);

#endif
