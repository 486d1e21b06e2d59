#include "stats/compare.h"

enum side {
	SIDE_GROUP,
	SIDE_AGAINST,
	SIDE_COUNT
};

struct entry {
	const struct tally_report *report;
	enum side side;
	size_t cluster;
};

struct entries {
	struct entry *at;
	size_t len, cap;
	size_t clusters;
};

static int by_question(const void *left, const void *right)
{
	const struct tally_report *a = ((const struct entry *)left)->report;
	const struct tally_report *b = ((const struct entry *)right)->report;

	if (a->question != b->question)
		return a->question < b->question ? -1 : 1;
	return (a > b) - (a < b);
}

/* Makes each question a cluster, and returns how many both sides answer. */
static size_t pair_by_question(struct entries *entries)
{
	size_t questions[SIDE_COUNT] = {0}, shared = 0;

	qsort(entries->at, entries->len, sizeof(*entries->at), by_question);
	for (size_t i = 0; i < entries->len; entries->clusters++) {
		uint64_t question = entries->at[i].report->question;
		bool answered[SIDE_COUNT] = {false};

		for (; i < entries->len &&
		       entries->at[i].report->question == question;
		     i++) {
			entries->at[i].cluster = entries->clusters;
			answered[entries->at[i].side] = true;
		}
		for (enum side side = 0; side < SIDE_COUNT; side++)
			questions[side] += answered[side];
		shared += question && answered[SIDE_GROUP] &&
			  answered[SIDE_AGAINST];
	}
	/* Where a side's reports all have one name, only they show any spread.
	 */
	if (questions[SIDE_GROUP] < 2 || questions[SIDE_AGAINST] < 2)
		for (entries->clusters = 0; entries->clusters < entries->len;
		     entries->clusters++)
			entries->at[entries->clusters].cluster =
				entries->clusters;
	return shared;
}

static struct difference difference_in(const struct entries *entries,
				       enum averaging averaging,
				       enum rate_kind kind)
{
	size_t count = entries->clusters;
	struct cluster *a = xcalloc(SIDE_COUNT * count + 1, sizeof(*a)),
		       *b = a + count;

	for (size_t i = 0; i < entries->len; i++) {
		const struct entry *entry = &entries->at[i];
		struct fraction own =
			rate_count(entry->report, SCOPE_ALL, kind);

		cluster_merge(
			&(entry->side == SIDE_GROUP ? a : b)[entry->cluster],
			cluster_of((double)own.k, (double)own.n, averaging));
	}

	struct difference difference = {
		interval_clustered(a, count, 0).value,
		interval_clustered(b, count, 0).value,
		interval_difference(a, b, count),
	};

	free(a);
	return difference;
}

static void compare_groups(const struct tally *tally, size_t group,
			   size_t against, struct comparison *comparison)
{
	struct entries entries = {0};

	vec_reserve(&entries, 0);
	for (enum side side = 0; side < SIDE_COUNT; side++) {
		const struct tally_group *own =
			&tally->groups.at[side == SIDE_GROUP ? group : against];

		for (size_t i = 0; i < own->count; i++)
			vec_push(&entries,
				 (struct entry){
					 &tally->reports.at[own->first + i],
					 side});
	}
	*comparison =
		(struct comparison){group, against, pair_by_question(&entries)};
	for (enum averaging averaging = 0; averaging < AVERAGE_COUNT;
	     averaging++)
		for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
			comparison->rates[averaging][kind] =
				difference_in(&entries, averaging, kind);
	vec_release(&entries);
}

/* The raw value that reads as `wanted`, or nothing. */
static struct str find_value(const struct tally *tally, size_t field,
			     const char *wanted)
{
	struct str found = {0};
	struct buf text = {0};

	for (size_t i = 0; i < tally->groups.len && !found.len;
	     i++, text.len = 0) {
		struct str value = grouping_value(&tally->grouping,
						  tally->order[i], field);

		grouping_add_text(&text, value);
		if (!wanted || str_is(buf_str(&text), wanted))
			found = value;
	}
	buf_release(&text);
	return found;
}

struct comparison *compare_all(const struct tally *tally, size_t field,
			       const char *value, size_t *count)
{
	const struct grouping *grouping = &tally->grouping;
	struct str reference = find_value(tally, field, value);
	VEC(struct comparison) found = {0};

	for (size_t i = 0; reference.len && i < tally->groups.len; i++) {
		size_t group = tally->order[i];
		size_t against = grouping_find_variant(grouping, group, field,
						       reference);

		if (against == NOT_FOUND) {
			char *name = grouping_name(grouping, group);

			diag_note("nothing to compare '%s' with", name);
			free(name);
		} else if (against != group) {
			vec_reserve(&found, 1);
			compare_groups(tally, group, against,
				       &found.at[found.len++]);
		}
	}
	if (value && !reference.len)
		diag_fail("cannot compare: no record has %s=%s",
			  grouping->fields[field], value);
	else if (!found.len)
		diag_fail("cannot compare: no two groups differ only in %s",
			  grouping->fields[field]);
	*count = found.len;
	return found.at;
}
