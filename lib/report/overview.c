#include "report/overview.h"

#include "stats/object.h"
#include "stats/summary.h"

static const char *const default_fields[] = {"meta.model", "meta.depth"};
static const char *const cut_names[CUT_COUNT] = {"all", "byModel", "byDepth",
						 "chosen"};

void overview_init(struct overview *overview, const char *const *by,
		   size_t by_count, struct labels *labels)
{
	for (enum cut cut = 0; cut < CUT_CHOSEN; cut++)
		tally_init(&overview->tallies[cut], default_fields, cut, labels,
			   NULL);
	tally_init(&overview->tallies[CUT_CHOSEN], by, by_count, labels, NULL);
	overview->count = by_count ? CUT_COUNT : CUT_CHOSEN;
}

void overview_release(struct overview *overview)
{
	for (enum cut cut = 0; cut < CUT_COUNT; cut++)
		tally_release(&overview->tallies[cut]);
}

void overview_add(struct overview *overview, const struct record *record,
		  struct pair pair)
{
	for (size_t i = 0; i < overview->count; i++)
		tally_add(&overview->tallies[i], record, pair);
}

/* As text, which a long number survives; null where it is missing. */
static void add_value(struct buf *out, struct str raw)
{
	if (str_starts(raw, "\"") || str_is(raw, "null"))
		object_raw(out, NULL, raw);
	else
		object_text(out, NULL, raw);
}

static void add_group(struct buf *out, const struct tally *tally, size_t group)
{
	struct summary summary = summary_of(tally, group);

	object_open(out, NULL);
	object_open_list(out, "values");
	for (size_t i = 0; i < tally->grouping.field_count; i++)
		add_value(out, grouping_value(&tally->grouping, group, i));
	object_close_list(out);
	object_count(out, "reports", summary.reports);
	object_count(out, "pairs", summary.pairs);
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++) {
		const struct rate *rate = &summary.rates[SCOPE_ALL][kind];

		object_open(out, rate_specs[kind].name);
		object_count(out, "k", rate->k);
		object_count(out, "n", rate->n);
		object_number(out, "rate", rate->pooled.value);
		object_number(out, "low", rate->pooled.low);
		object_number(out, "high", rate->pooled.high);
		object_close(out);
	}
	object_close(out);
}

static void add_cut(struct buf *out, const char *name, struct tally *tally)
{
	tally_finish(tally);
	object_open(out, name);
	object_open_list(out, "fields");
	for (size_t i = 0; i < tally->grouping.field_count; i++)
		object_text(out, NULL, str_of(tally->grouping.fields[i]));
	object_close_list(out);
	object_open_list(out, "groups");
	for (size_t i = 0; i < tally->groups.len; i++)
		add_group(out, tally, tally->order[i]);
	object_close_list(out);
	object_close(out);
}

void overview_finish(struct overview *overview, struct buf *out)
{
	object_open(out, "overview");
	object_open(out, "titles");
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
		object_text(out, rate_specs[kind].name,
			    str_of(rate_specs[kind].title));
	object_close(out);
	for (size_t i = 0; i < overview->count; i++)
		add_cut(out, cut_names[i], &overview->tallies[i]);
	object_close(out);
	tally_note_repeats(&overview->tallies[CUT_ALL]);
	grouping_note_missing(&overview->tallies[CUT_CHOSEN].grouping);
}
