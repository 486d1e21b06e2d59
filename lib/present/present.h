/* Results on standard output, in each format that the programs offer. */
#ifndef CITE_PRESENT_PRESENT_H
#define CITE_PRESENT_PRESENT_H

#include "present/export.h"
#include "stats/calibration.h"
#include "stats/summary.h"

/* These take a finished tally. The first writes JSON or CSV. */
void present_summary_records(const struct tally *tally, enum format format);
void present_summary_table(const struct tally *tally);
void present_summary_markdown(const struct tally *tally);

/* `field` and `value` are as for compare_each(). */
void present_comparisons(const struct tally *tally, size_t field,
			 const char *value, enum format format);

void present_agreement(struct calibration *calibration, enum format format);

#endif
