#include "stats/compare.h"

/* A group of so many reports is worked out once for all its comparisons. */
#define WORTH_KEEPING 16

struct side_rate {
	/* With each report as a cluster, and with each question as one. */
	struct estimate by_report, by_question;
	double *pulls; /* of the questions */
};

struct side {
	struct intern questions;
	struct side_rate rates[AVERAGE_COUNT][RATE_COUNT];
};

static struct side_rate estimate_rate(struct side *side,
				      const struct tally_group *group,
				      enum averaging averaging,
				      enum rate_kind kind)
{
	struct cluster *reports =
		xcalloc(2 * group->count + 1, sizeof(*reports));
	struct cluster *questions = reports + group->count;

	for (size_t i = 0; i < group->count; i++) {
		const struct tally_report *report = &group->reports[i];
		size_t question = intern_add(&side->questions,
					     STR_OF_VALUE(report->question));

		reports[i] = cluster_weighed(
			rate_count(report, SCOPE_ALL, kind), averaging);
		cluster_merge(&questions[question], reports[i]);
	}

	size_t count = intern_count(&side->questions);
	struct side_rate rate = {interval_clustered(reports, group->count, 0),
				 interval_clustered(questions, count, 0),
				 interval_pulls(questions, count)};

	free(reports);
	return rate;
}

static struct side *side_new(const struct tally_group *group)
{
	struct side *side = xcalloc(1, sizeof(*side));

	for (enum averaging how = 0; how < AVERAGE_COUNT; how++)
		for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
			side->rates[how][kind] =
				estimate_rate(side, group, how, kind);
	return side;
}

static void side_free(struct side *side)
{
	if (!side)
		return;
	for (enum averaging how = 0; how < AVERAGE_COUNT; how++)
		for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
			free(side->rates[how][kind].pulls);
	intern_release(&side->questions);
	free(side);
}

static struct difference difference_in(const struct side *a,
				       const struct side *b, enum averaging how,
				       enum rate_kind kind)
{
	const struct side_rate *x = &a->rates[how][kind];
	const struct side_rate *y = &b->rates[how][kind];
	/* Where a side answers one question, only its reports show a spread. */
	bool paired = intern_count(&a->questions) > 1 &&
		      intern_count(&b->questions) > 1;
	double products = 0, shared = 0;

	for (size_t i = 0; paired && i < intern_count(&a->questions); i++) {
		size_t j = intern_find(&b->questions,
				       intern_key(&a->questions, i));
		double product =
			j == NOT_FOUND ? NAN : x->pulls[i] * y->pulls[j];

		if (!isnan(product)) {
			products += product;
			shared++;
		}
	}
	return (struct difference){
		x->by_report.value, y->by_report.value,
		interval_difference(paired ? x->by_question : x->by_report,
				    paired ? y->by_question : y->by_report,
				    products, shared)};
}

/* `*kept` is the side to compare against, or NULL, and may be left set. */
static void compare(struct comparison *comparison, const struct tally *tally,
		    struct side **kept)
{
	const struct tally_group *against =
		&tally->groups.at[comparison->against];
	struct side *a = side_new(&tally->groups.at[comparison->group]);
	struct side *b = *kept ? *kept : side_new(against);
	const uint64_t unnamed = 0;

	for (size_t i = 0; i < intern_count(&a->questions); i++) {
		struct str question = intern_key(&a->questions, i);

		comparison->shared_questions +=
			!str_equal(question, STR_OF_VALUE(unnamed)) &&
			intern_find(&b->questions, question) != NOT_FOUND;
	}
	for (enum averaging how = 0; how < AVERAGE_COUNT; how++)
		for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
			comparison->rates[how][kind] =
				difference_in(a, b, how, kind);
	side_free(a);
	if (against->count >= WORTH_KEEPING)
		*kept = b;
	else
		side_free(b);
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

void compare_each(const struct tally *tally, size_t field, const char *value,
		  void (*take)(void *context, const struct comparison *),
		  void *context)
{
	const struct grouping *grouping = &tally->grouping;
	struct str reference = find_value(tally, field, value);
	struct side **kept = xcalloc(tally->groups.len + 1, sizeof(*kept));
	size_t compared = 0;

	for (size_t i = 0; reference.len && i < tally->groups.len; i++) {
		size_t group = tally->order[i];
		size_t against = grouping_find_variant(grouping, group, field,
						       reference);
		struct comparison comparison = {grouping, group, against,
						field};

		if (against == NOT_FOUND) {
			char *name = grouping_name(grouping, group, "");

			diag_note("nothing to compare '%s' with", name);
			free(name);
		} else if (against != group) {
			compare(&comparison, tally, &kept[against]);
			take(context, &comparison);
			compared++;
		}
	}
	if (value && !reference.len)
		diag_fail("cannot compare: no record has %s=%s",
			  grouping->fields[field], value);
	else if (!compared)
		diag_fail("cannot compare: no two groups differ only in %s",
			  grouping->fields[field]);
	for (size_t i = 0; i < tally->groups.len; i++)
		side_free(kept[i]);
	free(kept);
}
