/* The "normalizer" of a tokenizer.json: text as the vocabulary spells it. */
#ifndef CITE_MODEL_NORMALIZER_H
#define CITE_MODEL_NORMALIZER_H

#include "core/buf.h"

struct normalizer;

/* Takes raw JSON. NULL, with the reason in `error`, for a step we lack. */
struct normalizer *normalizer_new(struct str raw, struct buf *error);
void normalizer_free(struct normalizer *normalizer);

/* Rewrites `text` in place. Invalid UTF-8 is replaced. Any thread. */
void normalizer_apply(const struct normalizer *normalizer, struct buf *text);

#endif
