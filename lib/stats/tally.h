/*
 * The counts behind a summary. Records may come in any order and are not kept:
 * a report's pairs are counted by profile, and its sentences and URLs by hash.
 */
#ifndef CITE_STATS_TALLY_H
#define CITE_STATS_TALLY_H

#include "stats/baseline.h"
#include "stats/grouping.h"
#include "stats/keyset.h"
#include "stats/labels.h"

/* A score plus 1, so that a profile's zeroes say that nothing is known. */
enum mark {
	MARK_NONE,
	MARK_FAIL,
	MARK_PASS
};

static inline enum mark mark_of(int score)
{
	return (enum mark)(score + 1);
}

/*
 * All that a summary asks of a pair, in the order that partial summaries hold.
 * Labels have overruled the judge.
 */
struct profile {
	enum link_state state : 8;
	enum verdict verdict : 8;
	enum mark works : 2, relevant : 2;
	bool dead : 1, inferred : 1, unseen : 1, mismatch : 1;
	/* From before any overruling. */
	enum mark judge_fact : 2, judge_relevance : 2;
	enum mark human_fact : 2, human_relevance : 2;
};

_Static_assert(sizeof(struct profile) == 4, "memcmp() must meet no padding");

struct profile_count {
	struct profile profile;
	uint32_t count;
};

/* What writing a report took, where its records say. */
enum cost {
	COST_TOOL_CALLS,
	COST_INPUT_TOKENS,
	COST_OUTPUT_TOKENS,
	COST_COUNT
};

const char *cost_name(enum cost cost);

/* One report, or as much of it as falls in one group. */
struct tally_report {
	uint64_t key, question; /* hashes; see pair.h */
	uint32_t group;
	uint32_t profile_count;
	struct profile_count *profiles;
	struct keyset sentences;  /* flags are signs; see outcome.h */
	double costs[COST_COUNT]; /* NAN where unknown */
	uint32_t records;	  /* how often its `report` record was read */
	bool failed;		  /* that has an `error` */
	bool resolved;		  /* it cites a URL */
};

enum url_flag {
	URL_CITED = 1,
	URL_DEAD = 2
};

struct tally_group {
	struct keyset urls;
	double judge_tokens[TOKENS_COUNT];
	const struct tally_report *reports; /* once finished */
	size_t count;
};

struct tally {
	struct grouping grouping;
	struct labels *labels;
	struct baseline *baseline;

	VEC(struct tally_group) groups;
	VEC(struct tally_report) reports;
	struct intern places; /* of reports, by key and group */
	size_t *order;	      /* of groups, once finished */
};

/* `labels` and `baseline` may be NULL. All is borrowed until the release. */
void tally_init(struct tally *tally, const char *const *by, size_t by_count,
		struct labels *labels, struct baseline *baseline);
void tally_release(struct tally *tally);

/* Counts a pair or a report, as pair_read() gave it. */
void tally_add(struct tally *tally, const struct record *record,
	       struct pair pair);

/*
 * Once, after the last record. Sorts groups and reports, so that no result
 * depends on the order of input.
 */
void tally_finish(struct tally *tally);

/* Fails if a report came more than once, which makes the rates wrong. */
void tally_note_repeats(const struct tally *tally);

/* These make what they do not find. It is borrowed until the next is made. */
struct tally_group *tally_group(struct tally *tally, size_t group);
struct tally_report *tally_report(struct tally *tally, size_t group,
				  uint64_t key);

void tally_count(struct tally_report *report, struct profile profile,
		 uint32_t count);

#endif
