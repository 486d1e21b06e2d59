#include "stats/sample.h"

#include <math.h>

#include "core/json.h"
#include "core/output.h"
#include "core/utf8.h"

struct candidate {
	uint64_t lot; /* the lowest are drawn */
	struct record *record;
};

struct candidates {
	struct candidate *at;
	size_t len, cap;
};

struct sample {
	size_t size;
	long seed;
	struct candidates strata[STRATUM_COUNT];
	double population[STRATUM_COUNT];
};

struct place sample_place(struct record *record, const struct pair *pair)
{
	double weight = record_number(record, "sample.weight", 0);
	struct str name = record_string(record, "sample.stratum");

	for (enum stratum stratum = 0; weight > 0 && stratum < STRATUM_COUNT;
	     stratum++)
		if (str_is(name, stratum_name(stratum)))
			return (struct place){stratum, weight, true};
	return (struct place){
		stratum_of(pair->fact.score, pair->relevance.score), 1};
}

struct sample *sample_new(size_t size, long seed)
{
	struct sample *sample = xcalloc(1, sizeof(*sample));

	*sample = (struct sample){size, seed};
	return sample;
}

static uint64_t lot_for(const char *purpose, uint64_t seed, struct str id)
{
	struct buf text = {0};

	buf_printf(&text, "%s %ju %.*s", purpose, (uintmax_t)seed, STR_ARG(id));

	uint64_t lot = stable_hash(buf_str(&text));

	buf_release(&text);
	return lot;
}

static int by_lot(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return (a->lot > b->lot) - (a->lot < b->lot);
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

static void export_blank_row(struct exporter *exporter, struct record *record)
{
	struct buf row = {0};

	object_raw(&row, "id", record_raw(record, "id"));
	for (enum dimension d = 0; d < DIMENSION_COUNT; d++)
		object_text(&row, dimension_name(d), STR(""));
	object_text(&row, "claim", record_string(record, "claim"));
	object_text(&row, "context", record_string(record, "context"));
	object_text(&row, "url", record_string(record, "url"));
	object_text(&row, "title", record_string(record, "source.title"));
	object_text(&row, "source", record_string(record, "source.text"));
	export_object(exporter, &row);
}

/* Under new lots: those that drew them run higher in the smaller strata. */
static struct candidates draw(struct sample *sample)
{
	struct candidates drawn = {0};
	size_t quotas[STRATUM_COUNT] = {0};

	allocate(sample, quotas);
	for (enum stratum s = 0; s < STRATUM_COUNT; s++) {
		keep_lowest(&sample->strata[s], quotas[s]);
		for (size_t i = 0; i < quotas[s]; i++) {
			struct candidate one = sample->strata[s].at[i];
			jv place = jv_object();

			json_set(&place, "stratum", jv_string(stratum_name(s)));
			json_set(&place, "weight",
				 jv_number(sample->population[s] /
					   (double)quotas[s]));
			record_set(one.record, "sample", place);
			one.lot = lot_for("order", one.lot, STR(""));
			vec_push(&drawn, one);
		}
		vec_release(&sample->strata[s]);
	}
	keep_lowest(&drawn, drawn.len);
	return drawn;
}

void sample_write(struct sample *sample, enum format format)
{
	struct candidates drawn = draw(sample);
	struct exporter exporter = {format};

	if (drawn.len < sample->size)
		diag_note("only %zu pairs have been judged, and all are drawn",
			  drawn.len);
	/* Without it, Excel reads the sheet in the system's own encoding. */
	if (format == FORMAT_CSV && drawn.len)
		output_write(STR(UTF8_BOM));
	for (size_t i = 0; i < drawn.len; i++) {
		if (format == FORMAT_CSV)
			export_blank_row(&exporter, drawn.at[i].record);
		else
			record_write(drawn.at[i].record);
		record_free(drawn.at[i].record);
	}
	vec_release(&drawn);
	free(sample);
}
