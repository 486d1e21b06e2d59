#include "stats/sample.h"

#include <math.h>

#include "core/json.h"

static const char *const stratum_names[STRATUM_COUNT] = {
	"supported", "unsupported", "off_topic"};

struct place sample_place(struct record *record, const struct pair *pair)
{
	double weight = record_number(record, "sample.weight", 0);
	struct str name = record_string(record, "sample.stratum");

	for (enum stratum stratum = 0; weight > 0 && stratum < STRATUM_COUNT;
	     stratum++)
		if (str_is(name, stratum_names[stratum]))
			return (struct place){stratum, weight, true};
	return (struct place){
		stratum_of(pair->fact.score == 1, pair->relevance.score == 0),
		1};
}

static uint64_t lot_for(const char *purpose, uint64_t seed, struct str id)
{
	char *text =
		xasprintf("%s %ju %.*s", purpose, (uintmax_t)seed, STR_ARG(id));
	uint64_t lot = stable_hash(str_of(text));

	free(text);
	return lot;
}

static int by_lot(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return COMPARE(a->lot, b->lot);
}

static void keep_lowest(struct candidates *candidates, size_t count)
{
	if (candidates->len)
		qsort(candidates->at, candidates->len, sizeof(*candidates->at),
		      by_lot);
	while (candidates->len > count)
		record_free(candidates->at[--candidates->len].record);
}

void sample_offer(struct sample *sample, struct record *record,
		  const struct pair *pair)
{
	bool judged = pair->fact.score != SCORE_NULL ||
		      pair->relevance.score != SCORE_NULL;

	if (judged && !pair->id.len)
		record_fail(record, "a pair without an id cannot be labelled");
	if (!judged || !pair->id.len) {
		record_free(record);
		return;
	}

	struct place place = sample_place(record, pair);
	struct candidates *candidates = &sample->strata[place.stratum];

	sample->population[place.stratum] += place.weight;
	vec_push(candidates,
		 (struct candidate){
			 lot_for("draw", (uint64_t)sample->seed, pair->id),
			 record});
	if (candidates->len >= 2 * sample->size)
		keep_lowest(candidates, sample->size);
}

/*
 * In proportion to the square root of a stratum's size, which serves both the
 * rate, where the large strata count, and the errors on the rare verdicts.
 */
static void allocate(const struct sample *sample, size_t *quotas)
{
	for (size_t drawn = 0; drawn < sample->size; drawn++) {
		size_t neediest = NOT_FOUND;
		double least = INFINITY;

		for (size_t s = 0; s < STRATUM_COUNT; s++) {
			if (quotas[s] == sample->strata[s].len)
				continue;

			double filled =
				(double)quotas[s] / sqrt(sample->population[s]);

			if (filled < least) {
				least = filled;
				neediest = s;
			}
		}
		if (neediest == NOT_FOUND)
			return;
		quotas[neediest]++;
	}
}

struct candidates sample_draw(struct sample *sample)
{
	struct candidates drawn = {0};
	size_t quotas[STRATUM_COUNT] = {0};

	allocate(sample, quotas);
	for (enum stratum s = 0; s < STRATUM_COUNT; s++) {
		keep_lowest(&sample->strata[s], quotas[s]);
		for (size_t i = 0; i < quotas[s]; i++) {
			struct candidate one = sample->strata[s].at[i];
			double weight =
				sample->population[s] / (double)quotas[s];
			jv place = JSON_OBJECT(
				{"stratum", jv_string(stratum_names[s])},
				{"weight", jv_number(weight)});

			record_set(one.record, "sample", place);
			/* The first lots run higher in the smaller strata. */
			one.lot = lot_for("order", one.lot, STR(""));
			vec_push(&drawn, one);
		}
		vec_release(&sample->strata[s]);
	}
	keep_lowest(&drawn, drawn.len);
	if (drawn.len < sample->size)
		diag_note("only %zu pairs have been judged, and all are drawn",
			  drawn.len);
	return drawn;
}
