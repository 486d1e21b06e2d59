/* The rates that the page shows for many reports, from stats/summary.h. */
#ifndef CITE_REPORT_OVERVIEW_H
#define CITE_REPORT_OVERVIEW_H

#include "stats/tally.h"

/* Grouped by as many of the default fields as its number, but for the last. */
enum cut {
	CUT_ALL,
	CUT_MODEL,
	CUT_DEPTH,
	CUT_CHOSEN,
	CUT_COUNT,
};

/* All zeroes counts nothing. */
struct overview {
	struct tally tallies[CUT_COUNT];
	size_t count;
};

/*
 * The table is grouped by `by`, or where there is none by model and depth.
 * The arguments must outlive the overview.
 */
void overview_init(struct overview *overview, const char *const *by,
		   size_t by_count, struct labels *labels);

/* A pair or a report, as pair_read() gave it. */
void overview_add(struct overview *overview, const struct record *record,
		  struct pair pair);

/* Once, after the last record: adds to an object what overview.js reads. */
void overview_finish(struct overview *overview, struct buf *out);

#endif
