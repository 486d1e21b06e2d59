/* 95% intervals in closed form, so the same on every run. */
#ifndef CITE_STATS_INTERVAL_H
#define CITE_STATS_INTERVAL_H

/* All NAN where there is nothing to estimate from. */
struct estimate {
	double value, low, high;
};

#endif
