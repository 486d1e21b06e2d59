#include "stats/agreement.h"

#include <math.h>

/* Votes added to each stratum, so that a perfect one still has an interval. */
#define PSEUDO_VOTES 2.0

/* Shares of the pairs by cell. */
struct shares {
	double of[CELL_COUNT];
};

struct stratum_votes {
	struct shares shares; /* they sum to 1 */
	double size;	      /* as a number of equal votes */
	double weight;	      /* of the votes */
	double population;    /* that they stand for; 0 where there are none */
};

struct table {
	struct stratum_votes strata[STRATUM_COUNT];
	double population;
};

/* The share in which `voter` gives `score` and the reference gives `truth`. */
static double share(const struct shares *shares, unsigned voter, bool score,
		    bool truth)
{
	double sum = 0;

	for (unsigned cell = 0; cell < CELL_COUNT; cell++)
		if (!!(cell & voter) == score &&
		    !!(cell & BY_REFERENCE) == truth)
			sum += shares->of[cell];
	return sum;
}

static double recall(const struct shares *shares, unsigned voter, bool truth)
{
	return share(shares, voter, truth, truth) /
	       share(shares, BY_REFERENCE, truth, truth);
}

static double balanced_accuracy(const struct shares *shares, unsigned voter)
{
	return (recall(shares, voter, true) + recall(shares, voter, false)) / 2;
}

static double evaluate(enum measure measure, const struct shares *shares)
{
	double tp = share(shares, BY_JUDGE, true, true),
	       fp = share(shares, BY_JUDGE, true, false);
	double tn = share(shares, BY_JUDGE, false, false),
	       fn = share(shares, BY_JUDGE, false, true);

	switch (measure) {
	case MEASURE_BALANCED_ACCURACY:
		return balanced_accuracy(shares, BY_JUDGE);
	case MEASURE_KAPPA:
		return 2 * (tp * tn - fp * fn) /
		       ((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn));
	case MEASURE_ACCURACY:
		return tp + tn;
	case MEASURE_SENSITIVITY:
		return recall(shares, BY_JUDGE, true);
	case MEASURE_SPECIFICITY:
		return recall(shares, BY_JUDGE, false);
	case MEASURE_JUDGE_RATE:
		return tp + fp;
	case MEASURE_REFERENCE_RATE:
		return tp + fn;
	case MEASURE_RIVAL_BALANCED_ACCURACY:
		return balanced_accuracy(shares, BY_RIVAL);
	default:
		return balanced_accuracy(shares, BY_JUDGE) -
		       balanced_accuracy(shares, BY_RIVAL);
	}
}

static const struct {
	const char *name, *title;
	double least;
} measures[MEASURE_COUNT] = {
	[MEASURE_BALANCED_ACCURACY] = {"balanced_accuracy",
				       "Balanced accuracy"},
	[MEASURE_KAPPA] = {"kappa", "Kappa", -1},
	[MEASURE_ACCURACY] = {"accuracy", "Accuracy"},
	[MEASURE_SENSITIVITY] = {"sensitivity",
				 "Sensitivity (good pairs passed)"},
	[MEASURE_SPECIFICITY] = {"specificity",
				 "Specificity (bad pairs caught)"},
	[MEASURE_JUDGE_RATE] = {"judge_rate", "Rate by the judge"},
	[MEASURE_REFERENCE_RATE] = {"reference_rate", "Rate by the reference"},
	[MEASURE_RIVAL_BALANCED_ACCURACY] = {"other_balanced_accuracy",
					     "Other judge's balanced accuracy"},
	[MEASURE_LEAD_OVER_RIVAL] = {"lead_over_other",
				     "Lead over the other judge", -1},
};

const char *measure_name(enum measure measure)
{
	return measures[measure].name;
}

const char *measure_title(enum measure measure)
{
	return measures[measure].title;
}

static struct table tabulate(const struct ballots *ballots)
{
	struct table table = {0};
	double squares[STRATUM_COUNT] = {0};

	for (size_t i = 0; i < ballots->votes.len; i++) {
		const struct vote *vote = &ballots->votes.at[i];

		table.strata[vote->stratum].shares.of[vote->cell] +=
			vote->weight;
		table.strata[vote->stratum].weight += vote->weight;
		squares[vote->stratum] += vote->weight * vote->weight;
	}
	for (size_t s = 0; s < STRATUM_COUNT; s++) {
		struct stratum_votes *stratum = &table.strata[s];

		if (stratum->weight == 0)
			continue;
		for (size_t cell = 0; cell < CELL_COUNT; cell++)
			stratum->shares.of[cell] /= stratum->weight;
		stratum->size = stratum->weight * stratum->weight / squares[s];
		stratum->population = ballots->is_sample
					      ? ballots->population[s]
					      : stratum->weight;
		table.population += stratum->population;
	}
	return table;
}

static struct shares overall(const struct table *table)
{
	struct shares shares = {0};

	for (size_t s = 0; s < STRATUM_COUNT; s++)
		for (size_t cell = 0; cell < CELL_COUNT; cell++)
			shares.of[cell] += table->strata[s].shares.of[cell] *
					   table->strata[s].population /
					   table->population;
	return shares;
}

/* Leaves the judge's share alone: the strata fix it. */
static void add_pseudo_votes(struct stratum_votes *stratum)
{
	double by_score[2] = {0}, size = stratum->size + PSEUDO_VOTES;

	for (unsigned cell = 0; cell < CELL_COUNT; cell++)
		by_score[cell & BY_JUDGE] += stratum->shares.of[cell];
	for (unsigned cell = 0; cell < CELL_COUNT; cell++)
		stratum->shares.of[cell] =
			(stratum->shares.of[cell] * stratum->size +
			 by_score[cell & BY_JUDGE] * PSEUDO_VOTES * 2 /
				 CELL_COUNT) /
			size;
	stratum->size = size;
}

/* The delta method: within each stratum's votes, and between the strata. */
static double variance_of(enum measure measure, const struct table *table)
{
	const double step = 1e-7;
	struct shares shares = overall(table), slope;
	double value = evaluate(measure, &shares), variance = 0, between = 0;

	for (size_t cell = 0; cell < CELL_COUNT; cell++) {
		struct shares moved = shares;

		for (size_t other = 0; other < CELL_COUNT; other++)
			moved.of[other] +=
				step * ((other == cell) - shares.of[other]);
		slope.of[cell] = (evaluate(measure, &moved) - value) / step;
	}
	for (size_t s = 0; s < STRATUM_COUNT; s++) {
		const struct stratum_votes *stratum = &table->strata[s];
		double part = stratum->population / table->population, mean = 0,
		       square = 0;

		for (size_t cell = 0; cell < CELL_COUNT; cell++) {
			mean += stratum->shares.of[cell] * slope.of[cell];
			square += stratum->shares.of[cell] * slope.of[cell] *
				  slope.of[cell];
		}
		variance +=
			part * part * (square - mean * mean) / stratum->size;
		between += part * mean * mean;
	}
	return fmax(variance, 0) + between / table->population;
}

bool agreement_is_estimable(const struct ballots *ballots)
{
	double population = 0;

	for (size_t s = 0; ballots->is_sample && s < STRATUM_COUNT; s++)
		population += ballots->population[s];
	return ballots->votes.len &&
	       tabulate(ballots).population >=
		       (1 - STRATUM_MAX_UNLABELLED) * population;
}

struct estimate agreement_estimate(const struct ballots *ballots,
				   enum measure measure)
{
	if (!agreement_is_estimable(ballots))
		return ESTIMATE_NONE;

	struct table table = tabulate(ballots);
	struct shares shares = overall(&table);
	double value = evaluate(measure, &shares);

	if (isnan(value))
		return ESTIMATE_NONE;
	/* Every judged pair counts toward this one, with a vote or without. */
	if (measure == MEASURE_JUDGE_RATE)
		return interval_wilson(value, table.population);
	for (size_t s = 0; s < STRATUM_COUNT; s++)
		add_pseudo_votes(&table.strata[s]);
	shares = overall(&table);

	double centre = evaluate(measure, &shares);
	double reach = INTERVAL_Z * sqrt(variance_of(measure, &table));

	return (struct estimate){
		value,
		fmax(fmin(centre - reach, value), measures[measure].least),
		fmin(fmax(centre + reach, value), 1),
	};
}

static int by_p(const void *left, const void *right)
{
	const struct vote *a = left, *b = right;

	return (a->p > b->p) - (a->p < b->p);
}

static double weight_in(const struct table *table, const struct vote *vote)
{
	const struct stratum_votes *stratum = &table->strata[vote->stratum];

	return vote->weight / stratum->weight * stratum->population /
	       table->population;
}

struct threshold agreement_best_threshold(struct ballots *ballots)
{
	struct threshold best = {NAN, NAN};
	struct vote *votes = ballots->votes.at;

	for (size_t i = 0; i < ballots->votes.len; i++)
		if (isnan(votes[i].p))
			return best;
	if (isnan(agreement_estimate(ballots, MEASURE_BALANCED_ACCURACY).value))
		return best;

	struct table table = tabulate(ballots);
	struct shares shares = overall(&table);
	double good = share(&shares, BY_REFERENCE, true, true), accuracy = 0.5;

	qsort(votes, ballots->votes.len, sizeof(*votes), by_p);
	/* At first every pair passes; each step fails one more. */
	for (size_t i = 0; i + 1 < ballots->votes.len; i++) {
		double weight = weight_in(&table, &votes[i]);
		double p = (votes[i].p + votes[i + 1].p) / 2;

		accuracy += votes[i].cell & BY_REFERENCE
				    ? -weight / good / 2
				    : weight / (1 - good) / 2;
		if (votes[i].p == votes[i + 1].p)
			continue;
		if (isnan(best.p) || accuracy > best.balanced_accuracy + 1e-9 ||
		    (accuracy > best.balanced_accuracy - 1e-9 &&
		     fabs(p - 0.5) < fabs(best.p - 0.5)))
			best = (struct threshold){p, accuracy};
	}
	return best;
}
