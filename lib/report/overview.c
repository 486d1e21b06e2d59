#include "report/overview.h"

#include "core/json.h"
#include "stats/summary.h"

/* Grouped by as many of the default fields as its number, but for the last. */
enum cut {
	CUT_ALL,
	CUT_MODEL,
	CUT_DEPTH,
	CUT_CHOSEN,
	CUT_COUNT,
};

static const char *const default_fields[] = {"meta.model", "meta.depth"};
static const char *const cut_names[CUT_COUNT] = {"all", "byModel", "byDepth",
						 "chosen"};

struct overview {
	struct tally tallies[CUT_COUNT];
	size_t count;
};

struct overview *overview_new(const char *const *by, size_t by_count,
			      struct labels *labels)
{
	struct overview *overview = xcalloc(1, sizeof(*overview));

	for (enum cut cut = 0; cut < CUT_CHOSEN; cut++)
		tally_init(&overview->tallies[cut], default_fields, cut, labels,
			   NULL);
	if (by_count)
		tally_init(&overview->tallies[CUT_CHOSEN], by, by_count, labels,
			   NULL);
	overview->count = by_count ? CUT_COUNT : CUT_CHOSEN;
	return overview;
}

void overview_free(struct overview *overview)
{
	for (size_t i = 0; overview && i < overview->count; i++)
		tally_release(&overview->tallies[i]);
	free(overview);
}

void overview_add(struct overview *overview, struct record *record)
{
	for (size_t i = 0; i < overview->count; i++)
		tally_add(&overview->tallies[i], record);
}

static jv rate_json(const struct rate *rate)
{
	jv value = jv_object();

	json_set(&value, "k", jv_number((double)rate->k));
	json_set(&value, "n", jv_number((double)rate->n));
	json_set(&value, "rate", json_of_rounded(rate->pooled.value, 6));
	json_set(&value, "low", json_of_rounded(rate->pooled.low, 6));
	json_set(&value, "high", json_of_rounded(rate->pooled.high, 6));
	return value;
}

/* As text, which a long number survives; null where it is missing. */
static jv value_json(struct str raw)
{
	if (str_is(raw, "null"))
		return jv_null();

	struct buf text = {0};

	grouping_add_text(&text, raw);

	jv value = json_of_str(buf_str(&text));

	buf_release(&text);
	return value;
}

static jv group_json(const struct tally *tally, size_t group)
{
	jv value = jv_object(), values = jv_array();
	struct summary summary;

	summary_of(tally, group, &summary);
	for (size_t i = 0; i < tally->grouping.field_count; i++)
		values = jv_array_append(
			values,
			value_json(grouping_value(&tally->grouping, group, i)));
	json_set(&value, "values", values);
	json_set(&value, "reports", jv_number((double)summary.reports));
	json_set(&value, "pairs", jv_number((double)summary.pairs));
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
		json_set(&value, rate_name(kind),
			 rate_json(&summary.rates[SCOPE_ALL][kind]));
	return value;
}

static jv cut_json(struct tally *tally)
{
	jv fields = jv_array(), groups = jv_array();
	size_t count = tally_finish(tally);

	for (size_t i = 0; i < tally->grouping.field_count; i++)
		fields = jv_array_append(fields,
					 jv_string(tally->grouping.fields[i]));
	for (size_t i = 0; i < count; i++)
		groups = jv_array_append(groups,
					 group_json(tally, tally->order[i]));
	return JV_OBJECT(jv_string("fields"), fields, jv_string("groups"),
			 groups);
}

jv overview_finish(struct overview *overview)
{
	jv value = jv_object(), titles = jv_object();

	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
		json_set(&titles, rate_name(kind), jv_string(rate_title(kind)));
	json_set(&value, "titles", titles);
	for (size_t i = 0; i < overview->count; i++)
		json_set(&value, cut_names[i], cut_json(&overview->tallies[i]));
	if (overview->count > CUT_CHOSEN)
		grouping_note_missing(&overview->tallies[CUT_CHOSEN].grouping);
	return value;
}
