/*
 * Records set aside until they are shown: in memory at first, and then in a
 * temporary file that has no name. Failure ends the program. All zeroes is
 * empty.
 */
#ifndef CITE_REPORT_SPOOL_H
#define CITE_REPORT_SPOOL_H

#include "core/record.h"

struct spool {
	int fd;
	uint64_t written; /* to the file, which is open unless this is 0 */
	struct buf recent;
};

/* Some of a spool's records, the latest on top. All zeroes is empty. */
struct pile {
	uint64_t end;
};

void spool_push(struct spool *spool, struct pile *pile,
		const struct record *record);

/* The caller's to free, or NULL. A copy of the pile still has the record. */
struct record *spool_pop(const struct spool *spool, struct pile *pile);

#endif
