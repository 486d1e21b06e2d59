/* A finished tally on standard output, in each format of cite-summarize(1). */
#ifndef CITE_STATS_PRESENT_H
#define CITE_STATS_PRESENT_H

#include "stats/compare.h"
#include "stats/export.h"
#include "stats/summary.h"

/* As JSON or CSV. */
void present_records(const struct tally *tally, enum format format);

void present_table(const struct tally *tally);
void present_markdown(const struct tally *tally);

/* `field` is the one in which each pair of groups differs. */
void present_comparisons(const struct tally *tally, size_t field,
			 const struct comparison *comparisons, size_t count,
			 enum format format);

#endif
