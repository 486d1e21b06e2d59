/* One pair record through a judge: whether to ask, what, and what to write. */
#ifndef CITE_JUDGE_PAIRS_H
#define CITE_JUDGE_PAIRS_H

#include "judge/judgment.h"

/* A claim with its cell's headers, or a source, beyond these is an error. */
#define PAIR_MAX_CLAIM_BYTES 16384
#define PAIR_MAX_SOURCE_MIB 64

struct judging {
	struct judge *judge;
	const char *name; /* how the `judge` of its own verdicts begins */
	bool force;	  /* judge again what has a verdict */
	bool paper;	  /* the published protocol */
};

/* Whether the record is a pair that pair_judge() would change. */
bool pair_needs_judging(const struct judging *judging, struct record *record);

/*
 * Sets `relevance`, `fact`, `judge` and `mismatch`, and then calls `done`,
 * from any thread. The caller leaves the record alone until then.
 */
void pair_judge(const struct judging *judging, struct record *record,
		void (*done)(void *), void *argument);

/* Adds what an LLM's judgment cost to the record's `usage`. */
void pair_add_usage(struct record *record, const struct judgment *judgment);

/* Borrows from the record. */
struct question pair_question(const struct judging *judging,
			      struct record *record);

/*
 * Withdraws a verdict that only says that something is missing, since it may
 * be in what we could not read. `unread` ends the sentence "it may be in …".
 */
void judgment_allow_for(struct judgment *judgment, const char *unread);

#endif
