/* What a judge is asked about a pair, and what it answers. */
#ifndef CITE_JUDGE_JUDGMENT_H
#define CITE_JUDGE_JUDGMENT_H

#include "core/record.h"
#include "core/terms.h"
#include "llm/usage.h"

/* Borrowed from a record. Only `claim` and `source` are never empty. */
struct question {
	struct str claim, context;
	struct str row, column; /* the headers of a table's cell */
	struct str source;
	/* The page's own. `authors` is raw JSON; see authors_add(). */
	struct str title, authors, date;
	struct str reference; /* how the report names the work */
	struct str url;
};

/* Appends their names, with commas between. */
void authors_add(struct str authors, struct buf *out);

/* Begin with JUDGMENT_INIT. */
struct judgment {
	int relevant;	   /* 1, 0 or SCORE_NULL */
	double relevant_p; /* NAN where the judge has none */
	struct buf relevant_reason;

	enum verdict verdict;
	double p; /* of full support; NAN where the judge has none */
	struct buf reason;
	VEC(struct str) evidence; /* slices of the question's source */

	const char *judge; /* its name in the record; outlives the judgment */

	/* From an LLM alone: its instructions' hash, and what it cost. */
	struct str rubric;
	struct llm_usage usage;

	/* Members to add to `fact`, as a JSON object; may be empty. */
	struct buf extra;
};

#define JUDGMENT_INIT                                                          \
	((struct judgment){.relevant = SCORE_NULL,                             \
			   .relevant_p = __builtin_nan(""),                    \
			   .p = __builtin_nan("")})

void judgment_release(struct judgment *judgment);

/* The values of `relevance` and of `fact`, for the caller to free. */
jv judgment_relevance_json(const struct judgment *judgment);
jv judgment_fact_json(const struct judgment *judgment);

/* What one call to an LLM decides. The published method has one a score. */
enum task {
	TASK_BOTH,
	TASK_PAPER_RELEVANCE,
	TASK_PAPER_SUPPORT,
	TASK_COUNT,
};

/* A question on its way to an answer. An asker's own struct begins with it. */
struct inquiry {
	struct question question;
	struct judgment judgment;
	void (*done)(struct inquiry *);

	/* The judge's own, and zero until it is asked. */
	struct judge *judge;
	enum task task; /* the next to do */
	bool settled;	/* with an answer or without */
	bool stopped;	/* by a cause that has been reported */
};

/* A judge of any kind. Each kind's own struct begins with this one. */
struct judge {
	/*
	 * Fills in the judgment and then calls `done`, from any thread. Any
	 * thread may ask, also from `done`, and asking never blocks. A failure
	 * is VERDICT_ERROR, which the judge has reported through diag_fail(). A
	 * dry run leaves VERDICT_UNKNOWN where it would have had to pay.
	 */
	void (*ask)(struct judge *judge, struct inquiry *inquiry);

	/* Ends its threads and gives its totals, once all is answered. */
	void (*close)(struct judge *judge);

	/* Says that no more questions are worth waiting for. May be NULL. */
	void (*hurry)(struct judge *judge);
};

#endif
