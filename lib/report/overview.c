#include "report/overview.h"

#include "present/present.h"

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

void overview_add(struct overview *overview, const struct record *record,
		  struct pair pair)
{
	for (size_t i = 0; i < overview->count; i++)
		tally_add(&overview->tallies[i], record, pair);
}

static void add_cut(struct buf *out, const char *name, struct tally *tally)
{
	tally_finish(tally);
	object_open_list(out, name);
	for (size_t i = 0; i < tally->groups.len; i++) {
		struct summary summary = summary_of(tally, tally->order[i]);

		object_open(out, NULL);
		present_summary_head(out, &summary);
		object_close(out);
	}
	object_close_list(out);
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
