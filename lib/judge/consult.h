/* Getting sound answers out of an LLM: the cache, the call, asking again. */
#ifndef CITE_JUDGE_CONSULT_H
#define CITE_JUDGE_CONSULT_H

#include <stdatomic.h>

#include "core/cache.h"
#include "judge/prompt.h"
#include "llm/llm.h"

/* Any number of threads may share one. */
struct consultant {
	const char *effort; /* may be NULL */
	struct llm *llm;
	struct cache *cache;
	struct prompts prompts;
	/* Raised once the model has shown that it needs more. */
	atomic_long reply_tokens;
};

/* Takes an inquiry as far as the cache can; true if that settles it. */
bool consult_cache(struct consultant *consultant, struct inquiry *inquiry);

/*
 * One call for inquiries at TASK_BOTH that share a source. Those whose answer
 * is not flawless are left unsettled, to be asked alone.
 */
void consult_together(struct consultant *consultant, struct inquiry **inquiries,
		      size_t count);

/* Settles an inquiry. */
void consult_alone(struct consultant *consultant, struct inquiry *inquiry);

#endif
