#include "stats/interval.h"

#include "core/mem.h"

/*
 * A few failures, or a few passes, cannot show how they cluster. So the data
 * share the say with an assumed correlation, which counts as this many events.
 */
#define ASSUMED_CORRELATION 0.2
#define ASSUMED_EVENTS 5

struct cluster cluster_weighed(struct cluster trials, enum averaging averaging)
{
	if (averaging == AVERAGE_POOLED || trials.weight == 0)
		return trials;
	return (struct cluster){trials.passed / trials.weight, 1,
				1 / trials.weight};
}

static struct cluster sum_of(const struct cluster *clusters, size_t count)
{
	struct cluster sum = {0};

	for (size_t i = 0; i < count; i++)
		cluster_merge(&sum, clusters[i]);
	return sum;
}

/* How far one cluster pulls the overall rate. */
static double pull(struct cluster one, struct cluster all)
{
	return (one.passed - one.weight * all.passed / all.weight) / all.weight;
}

/*
 * Student's quantile for 95%: Fisher's series in 1/df, its last term set to be
 * exact at one degree of freedom. It is within 0.5% from there up.
 */
static double student_quantile(double df)
{
	double x = 1 / fmax(df, 1);

	return INTERVAL_Z +
	       x * (2.372271 +
		    x * (2.822499 +
			 x * (2.555850 + x * (1.589534 + x * 1.406087))));
}

struct estimate interval_wilson(double rate, double size)
{
	if (!(size > 0))
		return ESTIMATE_NONE;

	double prior = INTERVAL_Z * INTERVAL_Z / size;
	double centre = rate + prior / 2;
	double reach = sqrt(prior * (rate * (1 - rate) + prior / 4));

	return (struct estimate){
		rate,
		rate > 0 ? fmax((centre - reach) / (1 + prior), 0) : 0,
		rate < 1 ? fmin((centre + reach) / (1 + prior), 1) : 1,
	};
}

struct estimate interval_clustered(const struct cluster *clusters, size_t count,
				   double explained)
{
	struct cluster all = sum_of(clusters, count);
	double variance = 0, concentration = 0;

	if (all.weight == 0)
		return ESTIMATE_NONE;

	double rate = fmin(fmax(all.passed / all.weight, 0), 1);
	/* The sample's size if no two trials go together. */
	double most = all.weight * all.weight / all.squares;

	for (size_t i = 0; i < count; i++) {
		double share = clusters[i].weight / all.weight;

		if (share >= 1)
			return interval_wilson(rate, most);
		/* A large cluster hides its own pull (Bell and McCaffrey). */
		variance += pow(pull(clusters[i], all), 2) / (1 - share);
		concentration += share * share;
	}

	/* The size if all trials of a cluster go together. */
	double least = 1 / concentration;
	double events = most * fmin(rate, 1 - rate);
	double trust = events / (events + ASSUMED_EVENTS);
	double per_trial = (1 - trust) * (ASSUMED_CORRELATION / least +
					  (1 - ASSUMED_CORRELATION) / most);

	variance *= pow(student_quantile(least - 1) / INTERVAL_Z, 2);
	if (events > 0)
		per_trial +=
			trust * (variance - explained) / (rate * (1 - rate));
	return interval_wilson(rate,
			       1 / fmin(fmax(per_trial, 1 / most), 1 / least));
}

double *interval_pulls(const struct cluster *clusters, size_t count)
{
	struct cluster all = sum_of(clusters, count);
	double *pulls = xcalloc(count + 1, sizeof(*pulls)), squares = 0;

	for (size_t i = 0; i < count; i++)
		squares += pow(pull(clusters[i], all), 2);
	for (size_t i = 0; i < count; i++)
		pulls[i] = clusters[i].weight > 0 && squares > 0
				   ? pull(clusters[i], all) / sqrt(squares)
				   : NAN;
	return pulls;
}

static double combined_reach(double a, double b, double correlated)
{
	return sqrt(fmax(a * a + b * b - 2 * correlated * a * b, 0));
}

/* Newcombe's method, which recovers each side's reach from its own interval. */
struct estimate interval_difference(struct estimate a, struct estimate b,
				    double products, double shared)
{
	double gap = a.value - b.value;
	/* The correlation, shrunk toward 0 where few clusters show it. */
	double r = shared < 3 ? 0 : products * (shared - 2) / (shared - 1);

	return (struct estimate){
		gap,
		gap - combined_reach(a.value - a.low, b.high - b.value, r),
		gap + combined_reach(a.high - a.value, b.value - b.low, r),
	};
}
