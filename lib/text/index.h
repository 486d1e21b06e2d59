/* A text's sentences and words, indexed once for any number of claims. */
#ifndef CITE_TEXT_INDEX_H
#define CITE_TEXT_INDEX_H

#include "text/span.h"
#include "text/words.h"

#define INDEX_END UINT32_MAX

/* A very long sentence is indexed as several. */
struct sentence {
	struct span span; /* without the space around it */
	uint32_t first_word, end_word;
	uint32_t header; /* of a table's row; otherwise INDEX_END */
};

/* Where a word stands, and where it does next. */
struct posting {
	uint32_t sentence, next;
};

/* Read-only once built, so threads may share it. */
struct passage_index {
	struct str text;
	struct words words;
	VEC(struct sentence) sentences;
	struct posting *postings; /* one for each word */

	uint32_t *slots; /* the first word with each key */
	int slot_bits;
};

/*
 * `text` must outlive the index, and be under 4 GiB. A table is a run of lines
 * whose cells are separated by " | ", and the first of them is its header.
 */
struct passage_index *passage_index_new(struct str text);
void passage_index_free(struct passage_index *index);

/* The first word with this key, or INDEX_END; `postings` leads to the rest. */
uint32_t index_find(const struct passage_index *index, uint64_t key);

#define index_each(word, index, key)                                           \
	for (uint32_t(word) = index_find(index, key); (word) != INDEX_END;     \
	     (word) = (index)->postings[word].next)

#endif
