/* A cheap judge settles the clear pairs, and a dear one gets the doubtful. */
#ifndef CITE_JUDGE_CASCADE_H
#define CITE_JUDGE_CASCADE_H

#include "judge/judgment.h"

/* For the embedded judge; cite-judge(1) says how it was chosen. */
#define CASCADE_BAND "0.2,0.8"

/* The probabilities of support that count as doubt, both ends included. */
struct band {
	double low, high;
};

/* From "LOW,HIGH"; false where that is no range of probabilities. */
bool band_parse(const char *text, struct band *band);

/* Owns both judges. Closing it gives the share sent on, on standard error. */
struct judge *cascade_open(struct judge *first, struct judge *second,
			   struct band doubtful);

#endif
