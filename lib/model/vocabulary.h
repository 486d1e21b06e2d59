/*
 * What a tokenizer.json says, as one block without pointers. Reading that file
 * takes longer than judging a pair, so the block is worth keeping.
 */
#ifndef CITE_MODEL_VOCABULARY_H
#define CITE_MODEL_VOCABULARY_H

#include "core/buf.h"

/* Raise this with any change to the block. */
#define VOCABULARY_FORMAT "1"

#define NO_PIECE UINT32_MAX

struct piece {
	double score; /* a log probability */
	uint64_t end; /* of its spelling, which follows the one before */
};

/* After the pieces come a hash table of ids, the spellings, the normalizer. */
struct vocabulary {
	uint32_t size, slots;
	uint32_t longest; /* spelling, in bytes */
	uint32_t opener, separator, unknown;
	double lowest_score;
	struct piece pieces[]; /* by id */
};

/* Fills `block`, which is empty, or adds to `error` why it cannot. */
bool vocabulary_compile(struct str json, struct buf *block, struct buf *error);

/* An id, or NO_PIECE. A marker such as [SEP] is never found. */
uint32_t vocabulary_find(const struct vocabulary *vocabulary,
			 struct str spelling);

/* Borrows the raw JSON. */
struct str vocabulary_normalizer(const struct vocabulary *vocabulary);

#endif
