/* Choosing the parts of a text that bear most on a claim. */
#ifndef CITE_TEXT_PASSAGES_H
#define CITE_TEXT_PASSAGES_H

#include "text/index.h"

struct spans {
	struct span *at;
	size_t len, cap;
};

struct passage_query {
	struct str claim;
	struct str context; /* counts for less than the claim; may be empty */
	struct str hint;    /* words that a link points at; may be empty */
};

/*
 * Replaces `chosen` with passages in the text's order, none touching another.
 * Joined by newlines they have at most `max_chars` characters. A text that
 * fits is chosen whole, and a table's row comes with its header.
 */
void passages_choose(const struct passage_index *index,
		     const struct passage_query *query, size_t max_chars,
		     struct spans *chosen);

struct sentence_numbers {
	uint32_t *at;
	size_t len, cap;
};

/*
 * Replaces `picked` with the few sentences that cover the claim best, the best
 * first, within about `max_chars`. Room is not filled with what adds little.
 */
void passages_pick(const struct passage_index *index,
		   const struct passage_query *query, size_t max_chars,
		   struct sentence_numbers *picked);

#endif
