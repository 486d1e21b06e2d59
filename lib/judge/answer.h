/* From what an LLM answered to a judgment, trusting none of it. */
#ifndef CITE_JUDGE_ANSWER_H
#define CITE_JUDGE_ANSWER_H

#include "judge/prompt.h"

/* What is wrong with an answer, mildest first. */
enum flaw {
	FLAW_NONE,
	/* It can stand, but part of its grounds is not in the source. */
	FLAW_STRAY_QUOTE,
	/* The rest are never a verdict. */
	FLAW_NO_QUOTE,
	FLAW_MALFORMED,
};

extern const struct flaw_words {
	const char *meaning;	/* for a person */
	const char *correction; /* for the model, when it is asked again */
} flaws[];

/* The JSON in a model's text, for the caller to free; invalid if none. */
jv answer_parse(struct str text);

/*
 * Borrows `answer`. Unless its flaw is worse than `tolerated`, fills in the
 * part of `judgment` that the task decides. Evidence is the source's own text,
 * and a quote that is not there is also struck from the reasons.
 */
enum flaw answer_read(jv answer, enum task task,
		      const struct question *question, enum flaw tolerated,
		      struct judgment *judgment);

#endif
