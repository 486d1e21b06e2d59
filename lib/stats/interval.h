/*
 * 95% intervals for rates, in closed form and so the same on every run.
 * cite-summarize(1) gives the methods.
 */
#ifndef CITE_STATS_INTERVAL_H
#define CITE_STATS_INTERVAL_H

#include <math.h>
#include <stddef.h>

/* The normal quantile for 95%. */
#define INTERVAL_Z 1.959963984540054

/* All NAN where there is nothing to estimate from. */
struct estimate {
	double value, low, high;
};

#define ESTIMATE_NONE ((struct estimate){NAN, NAN, NAN})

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

static inline struct cluster cluster_of(double passed, double trials)
{
	return (struct cluster){passed, trials, trials};
}

static inline void cluster_merge(struct cluster *into, struct cluster other)
{
	into->passed += other.passed;
	into->weight += other.weight;
	into->squares += other.squares;
}

/* A cluster from cluster_of(), with the weight that this averaging gives it. */
struct cluster cluster_weighed(struct cluster trials, enum averaging averaging);

/* Wilson's, for a rate seen in `size` independent trials. */
struct estimate interval_wilson(double rate, double size);

/*
 * The same over clusters. `explained` is variance between them that the caller
 * accounts for in another way, and is usually 0.
 */
struct estimate interval_clustered(const struct cluster *clusters, size_t count,
				   double explained);

/*
 * How far each cluster pulls the overall rate, on a scale where the squares sum
 * to 1; NAN for one of no weight. For the caller to free.
 */
double *interval_pulls(const struct cluster *clusters, size_t count);

/*
 * Of `a` less `b`. `products` is the sum of the products of their pulls, over
 * the `shared` clusters that they have in common.
 */
struct estimate interval_difference(struct estimate a, struct estimate b,
				    double products, double shared);

#endif
