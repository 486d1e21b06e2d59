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

static inline const char *dimension_name(enum dimension dimension)
{
	return dimension == DIMENSION_FACT ? "fact" : "relevance";
}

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

static inline const char *tokens_name(enum tokens kind)
{
	return kind == TOKENS_INPUT ? "input_tokens" : "output_tokens";
}

enum reading {
	READ_PAIR,
	READ_REPORT, /* of which only the hashes tell anything */
	READ_OTHER,
	READ_FAULT, /* which has been named */
};

/* Strings are borrowed from the record, and empty where it has none. */
struct pair {
	enum reading reading;
	struct str id, url;

	/* Hashes that are the same on every run; 0 for an unnamed report. */
	uint64_t report;   /* pairs and their `report` record share it */
	uint64_t question; /* the report's name, shared between models */
	uint64_t sentence; /* tells sentences apart within one report */

	size_t siblings;
	bool inferred; /* `attribution` is there, and is not "direct" */
	bool mismatch; /* the report names another work than the page */
	bool unseen;   /* the report's writer never saw the URL */

	enum link_state state; /* of `link`, or else of `source` */
	int works;	       /* 1, 0 or SCORE_NULL */
	struct answer fact, relevance, joint;
	struct label human;	     /* from the record; it overrules nothing */
	double tokens[TOKENS_COUNT]; /* 0 where not given */
};

/* Whether the record is a sound pair or report. `reading` is always set. */
bool pair_read(struct record *record, struct pair *pair);

/* The next sound pair and its record, to be freed; NULL at the end. */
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

/* Whether nothing in the link's state kept a judge from the page. */
static inline bool pair_was_readable(const struct pair *pair)
{
	return pair->state == STATE_OK || pair->state == STATE_SUPPLIED ||
	       pair->state == STATE_UNKNOWN;
}

/* Whether the link is dead. A reviewer who found support there overrules. */
bool pair_is_dead(const struct pair *pair);

/* The hash above, of any text. Files hold it, so it must never change. */
uint64_t stable_hash(struct str text);

#endif
