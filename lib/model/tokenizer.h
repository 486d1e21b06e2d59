/*
 * The Unigram tokenizer of a tokenizer.json. Ids equal those of Hugging Face's
 * library, except that text never yields a marker such as [SEP].
 */
#ifndef CITE_MODEL_TOKENIZER_H
#define CITE_MODEL_TOKENIZER_H

#include "core/buf.h"

typedef VEC(uint32_t) token_list;

struct tokenizer;

/*
 * Takes over what vocabulary_compile() made. NULL, with the reason added to
 * `error`, for a normalizer that we lack.
 */
struct tokenizer *tokenizer_new(struct buf *block, struct buf *error);
void tokenizer_free(struct tokenizer *tokenizer);

/* Every id is below this. */
size_t tokenizer_size(const struct tokenizer *tokenizer);

/*
 * Gives "[CLS] first [SEP] second [SEP]" for the caller to release. To fit
 * `limit`, which is 8 at least, `first` loses its end, down to a quarter of
 * the room; then `second` does. Any thread.
 */
token_list tokenizer_encode(const struct tokenizer *tokenizer, struct str first,
			    struct str second, size_t limit);

/* How many tokens of a pair come before those of `second`. */
size_t tokenizer_second_start(const struct tokenizer *tokenizer,
			      token_list pair);

/* The run of `text` between spaces that gives its token number `index`. */
struct str tokenizer_word_at(const struct tokenizer *tokenizer, struct str text,
			     size_t index);

#endif
