/* A stratified random sample of judged pairs, for reviewers to label. */
#ifndef CITE_STATS_SAMPLE_H
#define CITE_STATS_SAMPLE_H

#include "stats/pair.h"
#include "stats/stratum.h"

/* A pair's place in the design of a sample. */
struct place {
	enum stratum stratum;
	double weight; /* how many pairs it stands for */
	bool drawn;    /* these are from its `sample`, not from its scores */
};

struct place sample_place(struct record *record, const struct pair *pair);

struct candidates {
	struct candidate {
		uint64_t lot; /* the lowest are drawn */
		struct record *record;
	} * at;
	size_t len, cap;
};

/*
 * What is drawn depends on the seed and the pairs' ids, not on their order, and
 * a larger sample holds every smaller one. Begin with those two, and zeroes.
 */
struct sample {
	size_t size;
	long seed;

	struct candidates strata[STRATUM_COUNT];
	double population[STRATUM_COUNT];
};

/* Takes over the record. Only some times `size` of them are kept. */
void sample_offer(struct sample *sample, struct record *record,
		  const struct pair *pair);

/*
 * Empties the sample. Gives its records shuffled, with `sample` added, and the
 * caller frees them and the list.
 */
struct candidates sample_draw(struct sample *sample);

#endif
