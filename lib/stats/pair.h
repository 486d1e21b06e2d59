/* A judged pair as plain values, read in one walk over its record. */
#ifndef CITE_STATS_PAIR_H
#define CITE_STATS_PAIR_H

#include "core/record.h"
#include "core/terms.h"

/* The two questions that a judge, or a reviewer, answers about a pair. */
enum dimension {
	DIMENSION_FACT,
	DIMENSION_RELEVANCE,
	DIMENSION_COUNT
};

/* "fact" or "relevance". */
const char *dimension_name(enum dimension dimension);

/* A reviewer's scores for one pair: each 1, 0 or SCORE_NULL. */
struct label {
	int score[DIMENSION_COUNT];
};

#define LABEL_NONE ((struct label){{SCORE_NULL, SCORE_NULL}})

static inline bool label_is_given(struct label label)
{
	return label.score[DIMENSION_FACT] != SCORE_NULL ||
	       label.score[DIMENSION_RELEVANCE] != SCORE_NULL;
}

/* The value of `fact`, `relevance` or `joint`. */
struct answer {
	int score;	      /* 1, 0 or SCORE_NULL */
	enum verdict verdict; /* agrees with `score`; not for relevance */
	double p;	      /* NAN where the judge gave none */
	bool sure;	      /* of a failing verdict */
	bool reviewed;	      /* `score` is a reviewer's; see labels.h */
};

/* The members of `usage`. */
enum tokens {
	TOKENS_INPUT,
	TOKENS_OUTPUT,
	TOKENS_COUNT
};

const char *tokens_name(enum tokens kind);

/* Strings are borrowed from the record, and empty where it has none. */
struct pair {
	struct str id, url;

	/* Hashes that are the same on every run; 0 for an unnamed report. */
	uint64_t report;   /* pairs and their `report` record share it */
	uint64_t question; /* the report's name, shared between models */
	uint64_t sentence; /* tells sentences apart within one report */

	size_t siblings;
	bool inferred; /* `attribution` is there, and is not "direct" */
	bool resolved; /* `url` is not null */
	bool mismatch; /* the report names another work than the page */
	bool unseen;   /* the report's writer never saw the URL */

	enum link_state state; /* of `link`, or else of `source` */
	int works;	       /* 1, 0 or SCORE_NULL */
	struct answer fact, relevance, joint;
	struct label human;	     /* from the record; it overrules nothing */
	double tokens[TOKENS_COUNT]; /* 0 where not given */
};

/*
 * False once it has named a field of the wrong type or value. A `report`
 * record may be read too, for its hashes and tokens.
 */
bool pair_read(struct record *record, struct pair *pair);

/* Reads the next sound pair, and returns its record to free; NULL at the end.
 */
struct record *pair_next(struct input *input, struct pair *pair);

static inline const struct answer *pair_answer(const struct pair *pair,
					       enum dimension dimension)
{
	return dimension == DIMENSION_FACT ? &pair->fact : &pair->relevance;
}

/* Reads 1, 0 or no answer as people write them, such as "Yes" or "n/a". */
bool score_parse(struct str word, int *score);

/* As scan_number(), and also for a number in a string, as CSV leaves it. */
bool number_parse(struct str raw, double *number);

/* Whether the link is dead. A reviewer who found support there overrules. */
bool pair_is_dead(const struct pair *pair);

/* The hash above, of any text. Files hold it, so it must never change. */
uint64_t stable_hash(struct str text);

#endif
