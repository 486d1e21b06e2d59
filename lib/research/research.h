/* One model under one set of conditions, for any number of questions. */
#ifndef CITE_RESEARCH_RESEARCH_H
#define CITE_RESEARCH_RESEARCH_H

#include "core/cache.h"
#include "llm/llm.h"

/* Where `reply_tokens` is 0 and the protocol demands a limit. */
#define RESEARCH_REPLY_TOKENS 16000
/* Beyond one for each tool call: one to write, and one to insist on it. */
#define RESEARCH_SPARE_TURNS 2

#define RESEARCH_TIME_TO_WRITE                                                 \
	"You have used all your tool calls. Write the report now, from what "  \
	"you have found."

struct draft;

/* Read-only once open, so threads may share it. */
struct research {
	const char *model;
	const char *searxng; /* its URL; NULL for the provider's own search */
	const char *effort;
	long depth, context, reply_tokens, page_chars, trial;

	struct buf prompt; /* with the depth filled in */
	struct digest prompt_hash;
	void (*write)(struct draft *draft); /* one of methods.h */
	struct llm *llm;
	struct toolbox *toolbox; /* with `searxng` */
	struct cache *cache;
};

static inline long research_reply_tokens(const struct research *run)
{
	return run->reply_tokens ? run->reply_tokens : RESEARCH_REPLY_TOKENS;
}

#endif
