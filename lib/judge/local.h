/* The embedded judge: a model run in this process, on all cores. */
#ifndef CITE_JUDGE_LOCAL_H
#define CITE_JUDGE_LOCAL_H

#include "judge/judgment.h"

/* It settles the clear pairs, and leaves the doubtful to a dearer judge. */
struct cascade {
	struct judge *dearer; /* NULL for none; closed with the embedded one */
	double low, high; /* the doubtful probabilities of support, inclusive */
};

/*
 * `model` is a hub name, a folder, or NULL to choose by language; `cache_root`
 * is NULL for the default. A model that cannot serve ends the program.
 */
struct judge *local_judge_open(const char *model, const char *cache_root,
			       struct cascade cascade);

#endif
