/*
 * The messages of a tool loop, as a JSON array. The model's turns are kept in
 * its own protocol, for they carry signatures and thoughts that it wants back;
 * ours are kept in OpenAI's, and translated when they are sent.
 */
#ifndef CITE_RESEARCH_HISTORY_H
#define CITE_RESEARCH_HISTORY_H

#include "llm/provider.h"

#define HISTORY_TIME_TO_WRITE                                                  \
	"You have used all your tool calls. Write the report now, from what "  \
	"you have found."

/*
 * The turn in a reply, mended so that the server will take it back, for the
 * caller to free. Invalid where the reply has none. `number` sets made-up call
 * ids apart from those of other turns.
 */
jv history_turn_in(jv reply, enum llm_protocol protocol, size_t number);

/* A turn's tool calls as an array of {id, name, input}, to be freed. */
jv history_calls_of(jv turn);

void history_add_result(jv *history, struct str id, struct str text,
			bool failed);

/* The `messages` of a request, for the caller to free. */
jv history_messages(jv history, enum llm_protocol protocol);

/* About how many tokens the JSON of `value` takes. */
long history_tokens(jv value);

/*
 * Shortens the history well below `tokens`: first the results, the oldest
 * most, and then by its oldest turns. False where it is still above.
 */
bool history_shorten(jv *history, long tokens);

/*
 * Consumes an array of Anthropic's blocks. It refuses a thought once anything
 * before that has changed.
 */
jv blocks_without_thoughts(jv blocks);

#endif
