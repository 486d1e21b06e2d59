#include "stats/agreement.h"

#include <math.h>
#include <string.h>

/* Votes added to each stratum, so that a perfect one still has an interval. */
#define PSEUDO_VOTES 2.0

/* The last stratum is for a score that the judge never gave. */
#define TABLE_STRATA (STRATUM_COUNT + 1)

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
	struct stratum_votes strata[TABLE_STRATA];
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

const struct measure_spec measure_specs[MEASURE_COUNT] = {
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

static int by_p(const void *left, const void *right)
{
	const struct vote *a = left, *b = right;

	return a->p != b->p ? COMPARE(a->p, b->p)
			    : memcmp(a, b, offsetof(struct vote, p));
}

/* Sorts the votes, and makes one of those that are alike. */
static void gather(struct ballots *ballots)
{
	struct vote *votes = ballots->votes.at;
	size_t kept = 0;

	if (ballots->votes.len)
		qsort(votes, ballots->votes.len, sizeof(*votes), by_p);
	for (size_t i = 0; i < ballots->votes.len; i++) {
		if (kept && !by_p(&votes[kept - 1], &votes[i]))
			votes[kept - 1].count += votes[i].count;
		else
			votes[kept++] = votes[i];
	}
	ballots->votes.len = kept;
}

void ballots_add(struct ballots *ballots, struct vote vote)
{
	if (ballots->votes.len == ballots->votes.cap) {
		gather(ballots);
		vec_reserve(&ballots->votes, ballots->votes.len);
	}
	vec_push(&ballots->votes, vote);
}

static struct table tabulate(const struct ballots *ballots)
{
	struct table table = {0};
	double squares[STRATUM_COUNT] = {0};

	for (size_t i = 0; i < ballots->votes.len; i++) {
		const struct vote *vote = &ballots->votes.at[i];
		double weight = vote->weight * (double)vote->count;

		table.strata[vote->stratum].shares.of[vote->cell] += weight;
		table.strata[vote->stratum].weight += weight;
		squares[vote->stratum] += weight * vote->weight;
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

	for (size_t s = 0; s < TABLE_STRATA; s++)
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
	for (size_t s = 0; s < TABLE_STRATA; s++) {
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

/* A judge that gave one score to all these pairs may yet give the other. */
static void add_missing_score(struct table *table)
{
	struct stratum_votes *stratum = &table->strata[STRATUM_COUNT];
	struct shares shares = overall(table);

	for (unsigned score = 0; score <= BY_JUDGE; score++) {
		if (share(&shares, BY_JUDGE, score, false) > 0 ||
		    share(&shares, BY_JUDGE, score, true) > 0)
			continue;
		stratum->shares.of[score] = 1;
		stratum->population = PSEUDO_VOTES;
		table->population += PSEUDO_VOTES;
	}
}

static struct estimate estimate(struct table table, enum measure measure)
{
	struct shares shares = overall(&table);
	double value = evaluate(measure, &shares);

	if (isnan(value))
		return ESTIMATE_NONE;
	/* Every judged pair counts toward this one, with a vote or without. */
	if (measure == MEASURE_JUDGE_RATE)
		return interval_wilson(value, table.population);
	add_missing_score(&table);
	for (size_t s = 0; s < TABLE_STRATA; s++)
		add_pseudo_votes(&table.strata[s]);
	shares = overall(&table);

	double centre = evaluate(measure, &shares);
	double reach = INTERVAL_Z * sqrt(variance_of(measure, &table));

	return (struct estimate){
		value,
		fmax(fmin(centre - reach, value), measure_specs[measure].least),
		fmin(fmax(centre + reach, value), 1),
	};
}

/* At first every pair passes; each step through the sorted votes fails more. */
static void fit_threshold(struct agreement *best, const struct table *table,
			  const struct vote *votes, size_t count)
{
	struct shares shares = overall(table);
	double good = share(&shares, BY_REFERENCE, true, true), accuracy = 0.5;

	for (const struct vote *vote = votes; vote + 1 < votes + count;
	     vote++) {
		const struct stratum_votes *stratum =
			&table->strata[vote->stratum];
		double weight = vote->weight * (double)vote->count /
				stratum->weight * stratum->population /
				table->population;
		double p = (vote[0].p + vote[1].p) / 2;

		accuracy += vote->cell & BY_REFERENCE ? -weight / good / 2
						      : weight / (1 - good) / 2;

		double gain = accuracy - best->accuracy_at_threshold;

		if (vote[0].p != vote[1].p &&
		    (isnan(gain) || gain > 1e-9 ||
		     (gain > -1e-9 &&
		      fabs(p - 0.5) < fabs(best->threshold - 0.5)))) {
			best->threshold = p;
			best->accuracy_at_threshold = accuracy;
		}
	}
}

struct agreement agreement_of(struct ballots *ballots)
{
	gather(ballots);

	struct agreement found = {.weighted = ballots->is_sample,
				  .threshold = NAN,
				  .accuracy_at_threshold = NAN};
	struct table table = tabulate(ballots);
	const struct vote *votes = ballots->votes.at;
	size_t count = ballots->votes.len;
	double population = 0;

	for (size_t i = 0; i < count; i++) {
		found.n += votes[i].count;
		found.cells[votes[i].cell] += votes[i].count;
		found.weighted |= votes[i].weight != 1;
	}
	for (size_t s = 0; ballots->is_sample && s < STRATUM_COUNT; s++)
		population += ballots->population[s];
	found.estimable =
		count > 0 &&
		table.population >= (1 - STRATUM_MAX_UNLABELLED) * population;
	for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
		found.measures[measure] = found.estimable
						  ? estimate(table, measure)
						  : ESTIMATE_NONE;
	if (!isnan(found.measures[MEASURE_BALANCED_ACCURACY].value) &&
	    isfinite(votes[count - 1].p))
		fit_threshold(&found, &table, votes, count);
	return found;
}
