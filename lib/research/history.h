/* Keeping the history of a tool loop within a model's context. */
#ifndef CITE_RESEARCH_HISTORY_H
#define CITE_RESEARCH_HISTORY_H

#include "core/json.h"

/*
 * Shortens a history, as in llm/protocol.h, well below `tokens`: first the
 * results, the oldest most, and then by its oldest turns. False where it is
 * still above.
 */
bool history_shorten(jv *history, long tokens);

#endif
