/* DeBERTa-v3's forward pass over one pair, on one thread. */
#ifndef CITE_MODEL_ENCODER_H
#define CITE_MODEL_ENCODER_H

#include "model/tokenizer.h"
#include "model/weights.h"

/* The state of a pass. It may be used again, by one thread at a time. */
struct encoder;

struct encoder *encoder_new(const struct config *config);
void encoder_free(struct encoder *encoder);

/*
 * Gives a logit for each class. There are 1 to MAX_TOKENS tokens. `states` is
 * NULL, or gets each token's state as the last layer receives it.
 */
void encoder_run(struct encoder *encoder, const struct weights *weights,
		 token_list tokens, float *logits, float *states);

/*
 * The first steps of that, for watching a layer at work. What each of its
 * stages is given is added to `seen`.
 */
void encoder_embed(struct encoder *encoder, const struct weights *weights,
		   token_list tokens);
void encoder_observe(struct encoder *encoder, const struct layer *layer,
		     struct moments seen[STAGE_COUNT]);

#endif
