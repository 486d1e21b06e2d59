/* Results on standard output, in each format that the programs offer. */
#ifndef CITE_STATS_PRESENT_H
#define CITE_STATS_PRESENT_H

#include "stats/calibration.h"
#include "stats/compare.h"
#include "stats/export.h"
#include "stats/summary.h"

/* These take a finished tally. The first writes JSON or CSV. */
void present_records(const struct tally *tally, enum format format);
void present_table(const struct tally *tally);
void present_markdown(const struct tally *tally);

/* `field` is the one in which each pair of groups differs. */
void present_comparisons(const struct tally *tally, size_t field,
			 const struct comparison *comparisons, size_t count,
			 enum format format);

void present_agreement(struct calibration *calibration, enum format format);

#endif
