/* Records or partial summaries, a line each; and the same bytes as a sheet. */
#include "stats/summary.h"
#include "core/table.h"
#include "stats/partial.h"

#include "fuzz.h"

static void take_row(void *context, const struct str *cells, size_t row)
{
	int score = SCORE_NULL;

	(void)context;
	score_parse(cells[1], &score);
	assert(row > 1 && score >= SCORE_NULL && score <= 1);
}

static void check(const struct summary *summary)
{
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++) {
		const struct rate *rate = &summary->rates[SCOPE_ALL][kind];

		assert(rate->k <= rate->n);
		assert(!rate->n || (rate->pooled.low <= rate->pooled.value &&
				    rate->pooled.value <= rate->pooled.high));
	}
}

/* A shard that lacks a field ends the program, so those are not grouped. */
static void summarize(struct str text, bool grouped)
{
	static const char *const fields[] = {"host", "meta"};
	struct pair pair;
	struct tally tally;

	tally_init(&tally, fields, grouped ? COUNT(fields) : 0, NULL, NULL);
	while (text.len) {
		struct record *record =
			record_parse(str_cut(&text, '\n'), "-", 1);

		if (record && pair_read(record, &pair))
			tally_add(&tally, record, pair);
		else if (record && !grouped)
			partial_merge(&tally, record);
		record_free(record);
	}
	tally_finish(&tally);
	for (size_t group = 0; group < tally.groups.len; group++) {
		struct summary summary = summary_of(&tally, group);

		check(&summary);
	}
	tally_release(&tally);
}

void fuzz(struct str input)
{
	static const struct table table = {{"id", "fact"}, {1, 2}, take_row};

	summarize(input, false);
	summarize(input, true);
	table_read(&table, input, "-", NULL);
}
