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

#endif
