/* From a model's published tensors to the weights that the encoder wants. */
#ifndef CITE_MODEL_CONVERT_H
#define CITE_MODEL_CONVERT_H

#include "model/tokenizer.h"
#include "model/weights.h"

/*
 * Fills the block that `weights` has been placed in; its `words` are set. This
 * takes seconds. False, with the reason added to `error`, for a tensor that is
 * missing or damaged.
 */
bool convert_weights(const struct weights *weights,
		     const struct tensors *tensors,
		     const struct tokenizer *tokenizer, struct buf *error);

#endif
