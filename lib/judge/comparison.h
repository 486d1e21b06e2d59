/* A claim laid beside its source: which passages bear on it, and how well. */
#ifndef CITE_JUDGE_COMPARISON_H
#define CITE_JUDGE_COMPARISON_H

#include "judge/features.h"
#include "judge/judgment.h"
#include "text/passages.h"
#include "text/quantities.h"

/* Words of the statement, and what the source has in their place. */
struct difference {
	struct str claimed, stated;
	uint32_t sentence; /* of `stated` */
	double lead; /* in words that fit `stated` better; see contest.h */
};

struct comparison {
	const struct question *question;
	struct passage_index *source;
	/* The title, byline and address, which name what the text may not. */
	struct words heading;
	struct words context;
	struct buf authors;
	struct quantities stated; /* the source's, if the claim has any */

	struct buf statement; /* see claim_statement() */
	struct words words;   /* of the statement */
	struct sentence_numbers picked;
	struct buf premise; /* those sentences, as the model reads them */

	struct features features;
	VEC(struct difference) replaced; /* figures, names and opposites */
	VEC(struct str) details;	 /* the statement's figures and names */
	/* Each of these may be empty. */
	struct str unfound;   /* a figure or name that the source lacks */
	struct str uncovered; /* the longest stretch that it lacks */
	struct str suspect;   /* the word that the model doubts most */
	bool probed;	      /* whether the probes' features are there */
};

/* Sets everything but the model's features. `question` must outlive it. */
void comparison_init(struct comparison *comparison,
		     const struct question *question);
void comparison_release(struct comparison *comparison);

bool comparison_source_has(const struct comparison *comparison, uint64_t key);
bool comparison_sentence_has(const struct comparison *comparison,
			     uint32_t sentence, uint64_t key);

#endif
