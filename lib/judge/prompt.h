/* What an LLM judge is told, and the form in which it must answer. */
#ifndef CITE_JUDGE_PROMPT_H
#define CITE_JUDGE_PROMPT_H

#include "core/digest.h"
#include "judge/judgment.h"

struct prompts {
	enum task first, last; /* the calls that a pair takes */
	struct buf system[TASK_COUNT];
	struct digest digest; /* of those */
};

/*
 * A rubric's path is NULL for the built-in one. A file that cannot serve ends
 * the program as wrong usage.
 */
void prompts_init(struct prompts *prompts, bool paper,
		  const char *relevance_path, const char *support_path);

/* Appends the user's message for `count` that share a task and a source. */
void prompt_message(struct buf *out, struct inquiry *const *inquiries,
		    size_t count);

/* The schema of the answer to that, for the caller to free. */
jv prompt_schema(enum task task, size_t count);

/* Borrows the part of an answer to several questions that is for one. */
jv prompt_answer_for(jv answer, size_t index);

#endif
