/* A stratified random sample of judged pairs, for reviewers to label. */
#ifndef CITE_STATS_SAMPLE_H
#define CITE_STATS_SAMPLE_H

#include "stats/export.h"
#include "stats/pair.h"
#include "stats/stratum.h"

/* A pair's place in the design of a sample. */
struct place {
	enum stratum stratum;
	double weight; /* how many pairs it stands for */
	bool drawn;    /* these are from its `sample`, not from its scores */
};

struct place sample_place(struct record *record, const struct pair *pair);

struct sample;

/*
 * What is drawn depends on the seed and the pairs' ids, not on their order, and
 * a larger sample holds every smaller one.
 */
struct sample *sample_new(size_t size, long seed);

/* Takes over the record. Only some times `size` of them are kept. */
void sample_offer(struct sample *sample, struct record *record,
		  const struct pair *pair);

/*
 * Writes the pairs shuffled, and frees the sample. JSON gives their records,
 * with `sample` added; CSV a sheet to fill in, which shows no verdict.
 */
void sample_write(struct sample *sample, enum format format);

#endif
