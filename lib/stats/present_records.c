#include <math.h>

#include "core/json.h"
#include "stats/present.h"

static const char *const breakdown_names[BREAKDOWN_COUNT] = {
	[BREAKDOWN_OUTCOMES] = "outcomes",
	[BREAKDOWN_CLASSES] = "link_classes",
	[BREAKDOWN_STATES] = "link_states",
	[BREAKDOWN_VERDICTS] = "verdicts",
	[BREAKDOWN_GAPS] = "unchecked",
};

static jv count_json(uint64_t count)
{
	return jv_number((double)count);
}

static jv with_estimate(jv object, jv rate, struct estimate estimate)
{
	json_set(&object, "rate", rate);
	json_set(&object, "ci", export_interval(estimate));
	return object;
}

static jv pooled_json(const struct rate *rate)
{
	jv object = jv_object();

	json_set(&object, "k", count_json(rate->k));
	json_set(&object, "n", count_json(rate->n));
	return with_estimate(
		object, rate->n ? jv_number(rate->pooled.value) : jv_null(),
		rate->pooled);
}

/* An estimate that rests on `count` of something. */
static jv estimate_json(const char *counted, uint64_t count,
			struct estimate estimate)
{
	return with_estimate(JV_OBJECT(jv_string(counted), count_json(count)),
			     json_of_rounded(estimate.value, 8), estimate);
}

static void set_rates(struct record *record, const struct summary *summary)
{
	jv means = jv_object(), corrected = jv_object();

	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++) {
		const struct rate *rate = &summary->rates[SCOPE_ALL][kind];
		const struct corrected_rate *review = &summary->corrected[kind];

		record_set(record, rate_name(kind), pooled_json(rate));
		if (kind != RATE_SUCCESS)
			json_set(&means, rate_name(kind),
				 estimate_json("reports", rate->reports,
					       rate->mean));
		if (summary_corrects(kind))
			json_set(&corrected, rate_name(kind),
				 estimate_json("labels", review->labels,
					       review->estimate));
	}
	record_set(record, "report_mean", means);
	for (enum scope scope = SCOPE_DIRECT; scope < SCOPE_COUNT; scope++) {
		uint64_t pairs = scope == SCOPE_DIRECT
					 ? summary->pairs - summary->inferred
					 : summary->inferred;
		jv rates = JV_OBJECT(jv_string("pairs"), count_json(pairs));

		for (enum rate_kind kind = RATE_LINK_WORKS; kind < RATE_COUNT;
		     kind++)
			json_set(&rates, rate_name(kind),
				 pooled_json(&summary->rates[scope][kind]));
		record_set(record, scope_name(scope), rates);
	}
	record_set(record, "corrected", corrected);
}

static void set_counts(struct record *record, const struct summary *summary)
{
	const struct part counts[] = {
		{"failed_reports", summary->failed_reports},
		{"sentences", summary->sentences},
		{"findings", summary->findings},
		{"new_findings", summary->new_findings},
		{"dead_urls", summary->dead_urls},
		{"unseen", summary->unseen},
		{"mismatched", summary->mismatched},
		{"labelled", summary->labelled},
	};

	for (size_t i = 0; i < COUNT(counts); i++)
		record_set(record, counts[i].name, count_json(counts[i].count));
	for (enum breakdown breakdown = 0; breakdown < BREAKDOWN_COUNT;
	     breakdown++) {
		jv parts = jv_object();
		struct part part;

		for (unsigned i = 0;
		     (part = summary_part(summary, breakdown, i)).name; i++)
			json_set(&parts, part.name, count_json(part.count));
		record_set(record, breakdown_names[breakdown], parts);
	}
}

static void set_usage(struct record *record, const struct summary *summary)
{
	jv writing = jv_object(), judging = jv_object();

	for (enum cost cost = 0; cost < COST_COUNT; cost++) {
		double reports = (double)summary->costed_reports[cost];
		double total = reports > 0 ? summary->costs[cost] : NAN;
		jv object = jv_object();

		json_set(&object, "reports", jv_number(reports));
		json_set(&object, "total", json_of_rounded(total, 0));
		json_set(&object, "mean", json_of_rounded(total / reports, 2));
		json_set(&writing, cost_name(cost), object);
	}
	for (enum tokens kind = 0; kind < TOKENS_COUNT; kind++)
		json_set(&judging, tokens_name(kind),
			 jv_number(summary->judge_tokens[kind]));
	record_set(record, "usage", writing);
	record_set(record, "judge_usage", judging);
}

void present_records(const struct tally *tally, enum format format)
{
	struct exporter exporter = {format};

	for (size_t i = 0; i < tally->groups.len; i++) {
		struct record *record = record_new();
		struct summary summary;

		summary_of(tally, tally->order[i], &summary);
		record_set_string(record, "type", STR("summary"));
		grouping_set(&tally->grouping, summary.group, record, "group");
		record_set(record, "reports", count_json(summary.reports));
		record_set(record, "pairs", count_json(summary.pairs));
		record_set(record, "urls", count_json(summary.urls));
		set_rates(record, &summary);
		set_counts(record, &summary);
		set_usage(record, &summary);
		export_record(&exporter, record);
	}
}
