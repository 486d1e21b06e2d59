/* The "normalizer" of a tokenizer.json: text as the vocabulary spells it. */
#ifndef CITE_MODEL_NORMALIZER_H
#define CITE_MODEL_NORMALIZER_H

#include "core/buf.h"

/* All zeroes is empty. */
struct normalizer {
	VEC(struct step) steps;
};

/* Takes raw JSON. False, with the reason in `error`, for a step we lack. */
bool normalizer_add(struct normalizer *normalizer, struct str raw,
		    struct buf *error);
void normalizer_release(struct normalizer *normalizer);

/* Fills an empty `text`. Invalid UTF-8 is replaced. Any thread. */
void normalizer_apply(const struct normalizer *normalizer, struct str given,
		      struct buf *text);

#endif
