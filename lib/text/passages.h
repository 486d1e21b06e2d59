/* Choosing the parts of a text that bear most on a claim. */
#ifndef CITE_TEXT_PASSAGES_H
#define CITE_TEXT_PASSAGES_H

#include "core/mem.h"
#include "core/str.h"

/* Bytes [start, end) of a text. */
struct span {
	size_t start, end;
};

struct spans {
	struct span *at;
	size_t len, cap;
};

struct passage_query {
	struct str claim;
	struct str context; /* counts for less than the claim; may be empty */
	struct str hint;    /* words that a link points at; may be empty */
};

/* A text's sentences and words. Once built, threads may share it. */
struct passage_index;

/*
 * `text` must outlive the index. A table is a run of lines whose cells are
 * separated by " | ", and the first of them is its header.
 */
struct passage_index *passage_index_new(struct str text);
void passage_index_free(struct passage_index *index);

/*
 * Replaces `chosen` with passages in the text's order, none touching another.
 * Joined by newlines they have at most `max_chars` characters. A text that
 * fits is chosen whole, and a table's row comes with its header.
 */
void passages_choose(const struct passage_index *index,
		     const struct passage_query *query, size_t max_chars,
		     struct spans *chosen);

#endif
