/* The ways to have a report written. Each returns once the draft is over. */
#ifndef CITE_RESEARCH_METHODS_H
#define CITE_RESEARCH_METHODS_H

#include "research/draft.h"

/* Our own tool loop, for any chat model. */
void loop_write(struct draft *draft);

/* The web search of OpenAI's Responses API. */
void openai_write(struct draft *draft);

/* The web search of Anthropic's Messages API. */
void anthropic_write(struct draft *draft);

/* For those two: notes the `url` of each item of an array, if there is one. */
void native_see_all(struct draft *draft, jv items);

/* draft_finish(), with the answer and the citations in `reply`. Consumes it. */
void native_finish(struct draft *draft, jv reply, enum llm_outcome outcome);

#endif
