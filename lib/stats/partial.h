/*
 * A tally as `partial` records, so that shards can be counted apart and merged
 * into exactly what one run would give. cite-summarize(1) has the format.
 */
#ifndef CITE_STATS_PARTIAL_H
#define CITE_STATS_PARTIAL_H

#include "stats/tally.h"

/* Writes a finished tally to standard output. */
void partial_write(const struct tally *tally);

/* Adds one such record, which may be grouped by more fields than `tally`. */
void partial_merge(struct tally *tally, const struct record *record);

#endif
