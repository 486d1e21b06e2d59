/*
 * One group's rates with their intervals, and its counts broken down.
 *
 *	tally_init(&tally, ...), then tally_add() for each record;
 *	for (size_t i = 0, count = tally_finish(&tally); i < count; i++)
 *		summary_of(&tally, tally.order[i], &summary);
 */
#ifndef CITE_STATS_SUMMARY_H
#define CITE_STATS_SUMMARY_H

#include "stats/rate.h"

struct rate {
	uint64_t k, n;
	struct estimate pooled; /* k / n */
	struct estimate mean;	/* of each report's own rate */
	size_t reports;		/* those with an `n` above 0 */
};

struct corrected_rate {
	struct estimate estimate;
	uint64_t labels;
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

struct summary {
	size_t group; /* its number in the tally's grouping */
	uint64_t reports, failed_reports, pairs, urls, dead_urls, sentences;
	struct rate rates[SCOPE_COUNT][RATE_COUNT];
	struct corrected_rate corrected[RATE_COUNT];

	/* Of pairs. */
	uint64_t states[STATE_COUNT], classes[LINK_CLASS_COUNT];
	uint64_t verdicts[VERDICT_COUNT], gaps[GAP_COUNT];
	uint64_t inferred, unseen, mismatched, labelled;

	/* Of sentences. */
	uint64_t outcomes[OUTCOME_COUNT], findings, new_findings;

	/* Totals, and the reports that they are over. */
	double costs[COST_COUNT];
	uint64_t costed_reports[COST_COUNT];
	double judge_tokens[TOKENS_COUNT];
};

/* Counts that add up to a whole, as every format lists them. */
enum breakdown {
	BREAKDOWN_OUTCOMES,
	BREAKDOWN_CLASSES,
	BREAKDOWN_STATES,
	BREAKDOWN_VERDICTS,
	BREAKDOWN_GAPS,
	BREAKDOWN_COUNT,
};

/* No breakdown has more parts than that of link states. */
struct parts {
	size_t len;
	const char *names[STATE_COUNT];
	const uint64_t *counts; /* borrowed from the summary */
};

struct parts summary_parts(const struct summary *summary,
			   enum breakdown breakdown);

/* For each report that gives this cost; NAN where none does. */
double summary_mean_cost(const struct summary *summary, enum cost cost);

/* Whether labels can correct this rate. */
bool summary_corrects(enum rate_kind kind);

/* `tally` is finished. */
void summary_of(const struct tally *tally, size_t group,
		struct summary *summary);

#endif
