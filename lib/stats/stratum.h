/*
 * The strata of a sample for review. They follow from the judge's scores, so
 * labels can be weighted wherever they meet the judged pairs again.
 */
#ifndef CITE_STATS_STRATUM_H
#define CITE_STATS_STRATUM_H

#include <stdbool.h>

enum stratum {
	STRATUM_SUPPORTED,
	STRATUM_UNSUPPORTED,
	STRATUM_OFF_TOPIC,
	STRATUM_COUNT,
};

/* Strata without a label may hold this share of the pairs, and no more. */
#define STRATUM_MAX_UNLABELLED 0.1

static inline enum stratum stratum_of(bool supported, bool off_topic)
{
	if (off_topic)
		return STRATUM_OFF_TOPIC;
	return supported ? STRATUM_SUPPORTED : STRATUM_UNSUPPORTED;
}

#endif
