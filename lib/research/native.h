/* What the providers' own searches have in common. */
#ifndef CITE_RESEARCH_NATIVE_H
#define CITE_RESEARCH_NATIVE_H

#include "research/draft.h"

/* Notes the `url` of each item of an array, which may be missing. */
void native_see_all(struct draft *draft, jv items);

/* draft_finish(), with the answer and the citations in `reply`. Consumes it. */
void native_finish(struct draft *draft, jv reply, enum ending ending);

#endif
