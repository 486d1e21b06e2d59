/*
 * 95% intervals for rates, in closed form and so the same on every run.
 * cite-summarize(1) gives the methods.
 */
#ifndef CITE_STATS_INTERVAL_H
#define CITE_STATS_INTERVAL_H

#include <stddef.h>

/* The normal quantile for 95%. */
#define INTERVAL_Z 1.959963984540054

/* All NAN where there is nothing to estimate from. */
struct estimate {
	double value, low, high;
};

#define ESTIMATE_NONE                                                          \
	((struct estimate){__builtin_nan(""), __builtin_nan(""),               \
			   __builtin_nan("")})

/*
 * Trials that may go together, such as one report's. The fields are sums over
 * its trials, so clusters merge by adding. One of no weight is ignored.
 */
struct cluster {
	double passed;	/* the weights of those that pass */
	double weight;	/* the weights */
	double squares; /* the squares of the weights */
};

enum averaging {
	AVERAGE_POOLED, /* each trial weighs the same */
	AVERAGE_MEAN,	/* each cluster does */
	AVERAGE_COUNT,
};

struct cluster cluster_of(double k, double n, enum averaging averaging);
void cluster_merge(struct cluster *into, struct cluster other);

/* Wilson's, for a rate seen in `size` independent trials. */
struct estimate interval_wilson(double rate, double size);

/*
 * The same over clusters. `explained` is variance between them that the caller
 * accounts for in another way, and is usually 0.
 */
struct estimate interval_clustered(const struct cluster *clusters, size_t count,
				   double explained);

/* Of `a` less `b`. Clusters at the same index are paired. */
struct estimate interval_difference(const struct cluster *a,
				    const struct cluster *b, size_t count);

#endif
