#include "stats/tally.h"

#include <math.h>

#include "core/scan.h"

/* In a report's record or its pairs' `meta`. Each list ends with NULL. */
static const char *const cost_paths[COST_COUNT][4] = {
	[COST_TOOL_CALLS] = {"tool_calls", "usage.tool_calls"},
	[COST_INPUT_TOKENS] = {"input_tokens", "usage.input_tokens",
			       "usage.prompt_tokens"},
	[COST_OUTPUT_TOKENS] = {"output_tokens", "usage.output_tokens",
				"usage.completion_tokens"},
};

const char *cost_name(enum cost cost)
{
	return cost_paths[cost][0];
}

void tally_init(struct tally *tally, const char *const *by, size_t by_count,
		struct labels *labels, struct baseline *baseline)
{
	*tally = (struct tally){.labels = labels, .baseline = baseline};
	grouping_init(&tally->grouping, by, by_count);
}

void tally_release(struct tally *tally)
{
	for (size_t i = 0; i < tally->groups.len; i++)
		keyset_release(&tally->groups.at[i].urls);
	for (size_t i = 0; i < tally->reports.len; i++) {
		free(tally->reports.at[i].profiles);
		keyset_release(&tally->reports.at[i].sentences);
	}
	vec_release(&tally->groups);
	vec_release(&tally->reports);
	intern_release(&tally->places);
	grouping_release(&tally->grouping);
	free(tally->order);
}

struct tally_group *tally_group(struct tally *tally, size_t group)
{
	while (tally->groups.len <= group)
		vec_push(&tally->groups, (struct tally_group){0});
	return &tally->groups.at[group];
}

struct tally_report *tally_report(struct tally *tally, size_t group,
				  uint64_t key)
{
	uint64_t both[] = {key, group};
	size_t place = intern_add(&tally->places, STR_OF_VALUE(both));

	if (place == tally->reports.len)
		vec_push(&tally->reports,
			 (struct tally_report){.key = key,
					       .group = (uint32_t)group,
					       .costs = {NAN, NAN, NAN}});
	return &tally->reports.at[place];
}

void tally_count(struct tally_report *report, struct profile profile,
		 uint32_t count)
{
	for (size_t i = 0; i < report->profile_count; i++) {
		if (!memcmp(&report->profiles[i].profile, &profile,
			    sizeof(profile))) {
			report->profiles[i].count += count;
			return;
		}
	}
	/* No room to spare: grouping by host makes very many short lists. */
	report->profiles = xrealloc(report->profiles, report->profile_count + 1,
				    sizeof(*report->profiles));
	report->profiles[report->profile_count++] =
		(struct profile_count){profile, count};
}

/* The report's question and costs, from its own record or from a pair's. */
static void describe(struct tally_report *report, const struct record *record,
		     const struct pair *pair)
{
	struct str meta = record_raw(record, "meta");

	report->question =
		record_has(record, "meta.question")
			? stable_hash(record_raw(record, "meta.question"))
			: pair->question;
	for (size_t i = 0; i < COST_COUNT; i++) {
		for (const char *const *path = cost_paths[i]; *path; path++) {
			double cost = NAN;

			number_parse(scan_path(meta, str_of(*path)), &cost);
			if (pair->reading == READ_REPORT)
				number_parse(record_raw(record, *path), &cost);
			report->costs[i] = fmax(report->costs[i], cost);
		}
	}
}

/* Leaves the pair overruled. */
static struct profile profile_of(struct labels *labels, struct pair *pair)
{
	struct label label = labels_or_own(labels, pair);
	int fact = pair->fact.score, relevance = pair->relevance.score;

	label_overrule(labels_find(labels, pair), pair);
	return (struct profile){
		.state = pair->state,
		.verdict = pair->fact.verdict,
		.works = mark_of(pair->works),
		.relevant = mark_of(pair->relevance.score),
		.dead = pair_is_dead(pair),
		.inferred = pair->inferred,
		.unseen = pair->unseen,
		.mismatch = pair->mismatch,
		.judge_fact = mark_of(fact),
		.judge_relevance = mark_of(relevance),
		.human_fact = mark_of(label.score[DIMENSION_FACT]),
		.human_relevance = mark_of(label.score[DIMENSION_RELEVANCE]),
	};
}

static void add_pair(struct tally *tally, const struct record *record,
		     struct pair *pair)
{
	size_t number = grouping_add(&tally->grouping, record);
	struct tally_group *group = tally_group(tally, number);
	struct tally_report *report = tally_report(tally, number, pair->report);
	struct profile profile = profile_of(tally->labels, pair);
	unsigned url_flags = (pair->url.len ? URL_CITED : 0U) |
			     (profile.dead ? URL_DEAD : 0U);

	if (!report->profile_count)
		describe(report, record, pair);
	report->resolved |= pair->url.len > 0;
	tally_count(report, profile, 1);
	keyset_add(&report->sentences,
		   keyset_entry(pair->sentence,
				outcome_signs(pair) |
					baseline_signs(tally->baseline, pair)));
	if (url_flags)
		keyset_add(&group->urls,
			   keyset_entry(stable_hash(pair->url), url_flags));
	for (size_t i = 0; i < TOKENS_COUNT; i++)
		group->judge_tokens[i] += pair->tokens[i];
}

static void add_report(struct tally *tally, const struct record *record,
		       const struct pair *fields)
{
	size_t number = grouping_add(&tally->grouping, record);
	struct tally_report *report =
		tally_report(tally, number, fields->report);

	describe(report, record, fields);
	report->records++;
	report->failed |= record_has(record, "error");
	report->resolved |= record_number(record, "pairs", 0) >
			    record_number(record, "unresolved", 0);
	/* It follows its pairs, unless they were shuffled. */
	keyset_pack(&report->sentences);
}

void tally_add(struct tally *tally, const struct record *record,
	       struct pair pair)
{
	if (pair.reading == READ_PAIR)
		add_pair(tally, record, &pair);
	else if (grouping_fits_report(&tally->grouping, record))
		add_report(tally, record, &pair);
}

static int by_group_and_key(const void *left, const void *right)
{
	const struct tally_report *a = left, *b = right;

	return a->group != b->group ? COMPARE(a->group, b->group)
				    : COMPARE(a->key, b->key);
}

void tally_finish(struct tally *tally)
{
	intern_release(&tally->places);
	for (size_t i = 0; i < grouping_count(&tally->grouping); i++)
		keyset_pack(&tally_group(tally, i)->urls);
	vec_reserve(&tally->reports, 0);
	qsort(tally->reports.at, tally->reports.len, sizeof(*tally->reports.at),
	      by_group_and_key);
	for (size_t i = tally->reports.len; i--;) {
		struct tally_report *report = &tally->reports.at[i];
		struct tally_group *group = tally_group(tally, report->group);

		keyset_pack(&report->sentences);
		group->reports = report;
		group->count++;
	}
	tally->order = grouping_order(&tally->grouping);
}

void tally_note_repeats(const struct tally *tally)
{
	size_t repeated = 0;

	for (size_t i = 0; i < tally->reports.len; i++) {
		const struct tally_report *report = &tally->reports.at[i];

		/* No rate counts a report that we failed to get. */
		repeated +=
			report->records > 1 && report->key && !report->failed;
	}
	if (repeated)
		diag_fail(
			"reports that are in the input more than once, which "
			"makes the rates wrong: %zu; give each file once, and "
			"each model its own cite-extract --meta model=NAME",
			repeated);
}
