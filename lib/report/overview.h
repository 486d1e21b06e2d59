/* The rates that the page shows for many reports, from stats/summary.h. */
#ifndef CITE_REPORT_OVERVIEW_H
#define CITE_REPORT_OVERVIEW_H

#include "stats/labels.h"

struct overview;

/*
 * The table is grouped by `by`, or where there is none by model and depth.
 * The arguments must outlive the overview.
 */
struct overview *overview_new(const char *const *by, size_t by_count,
			      struct labels *labels);
void overview_free(struct overview *overview);

/* A pair or a report, as pair_read() gave it. */
void overview_add(struct overview *overview, const struct record *record,
		  struct pair pair);

/* Once, after the last record: adds to an object what overview.js reads. */
void overview_finish(struct overview *overview, struct buf *out);

#endif
