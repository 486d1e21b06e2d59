/* The pairs on which the judge and a reference differ. */
#ifndef CITE_PRESENT_DISAGREEMENT_H
#define CITE_PRESENT_DISAGREEMENT_H

#include "present/export.h"
#include "present/grid.h"
#include "stats/pair.h"

/* Begin with the exporter's format, the field, and zeroes. */
struct disagreements {
	struct exporter exporter;
	const char *field; /* names the reference, such as "human" */
	struct grid grid;
};

/*
 * Lists the pair if it is one. In JSON that is its record with the reference's
 * scores in `field`; other formats have a row for each dimension that differs.
 */
void disagreements_add(struct disagreements *list, struct record *record,
		       const struct pair *pair, struct label reference);

void disagreements_finish(struct disagreements *list);

#endif
