/* Results on standard output, in each format that the programs offer. */
#ifndef CITE_PRESENT_PRESENT_H
#define CITE_PRESENT_PRESENT_H

#include "present/export.h"
#include "present/grid.h"
#include "stats/calibration.h"
#include "stats/summary.h"

/* These take a finished tally. The first writes JSON or CSV. */
void present_summary_records(const struct tally *tally, enum format format);
void present_summary_table(const struct tally *tally);
void present_summary_markdown(const struct tally *tally);

/* Adds to an object what starts a `summary`: its group, sizes and rates. */
void present_summary_head(struct buf *out, const struct summary *summary);

/* `field` and `value` are as for compare_each(). */
void present_comparisons(const struct tally *tally, size_t field,
			 const char *value, enum format format);

void present_agreement(struct calibration *calibration, enum format format);

/* Pairs on which the judge and a reference differ. */
struct disagreements {
	enum format format;
	enum reference reference;
	struct grid grid; /* zeroes at first; the caller writes it at the end */
};

/*
 * Lists the pair if it is one. In JSON that is its record with the reference's
 * scores added; other formats have a row for each dimension that differs.
 */
void disagreements_add(struct disagreements *list, struct record *record,
		       const struct pair *pair, struct label reference);

#endif
