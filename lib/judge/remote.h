/*
 * The LLM judge. Questions on one source that are asked close together share a
 * call, and answers are cached a question at a time.
 */
#ifndef CITE_JUDGE_REMOTE_H
#define CITE_JUDGE_REMOTE_H

#include "judge/judgment.h"
#include "llm/llm.h"

struct remote_settings {
	const char *cache_root; /* NULL for the default */
	bool paper;		/* the published method */
	const char *relevance_rubric, *support_rubric; /* paths, or NULL */
	const char *effort;			       /* may be NULL */
	long claims_per_call, reply_tokens;
};

/*
 * NULL where `name` is not one for llm_open(). Borrows both. Closing the
 * judge gives its totals on standard error.
 */
struct judge *remote_judge_open(const char *name,
				const struct remote_settings *settings);

#endif
