/*
 * Converted weights, kept under models/packed in the default cache directory
 * and mapped, so that a start is quick and all processes share one copy.
 */
#ifndef CITE_MODEL_PACKED_H
#define CITE_MODEL_PACKED_H

#include "core/digest.h"
#include "model/tokenizer.h"
#include "model/weights.h"

struct packed {
	struct digest slot;	/* names the file */
	struct digest identity; /* of what it must hold; else it is replaced */
	struct str mapping;	/* for the owner to give to file_unmap() */
};

/*
 * Places `weights` in the stored block, which is first made if it is missing,
 * stale or damaged. The rest is as for convert_weights().
 */
bool packed_load(struct packed *packed, struct weights *weights,
		 const struct tensors *tensors,
		 const struct tokenizer *tokenizer, struct buf *error);

#endif
