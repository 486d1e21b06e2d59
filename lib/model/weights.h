/*
 * A model's weights as the encoder wants them. All but the embeddings of words
 * lie in one block without pointers, which can be stored and mapped.
 */
#ifndef CITE_MODEL_WEIGHTS_H
#define CITE_MODEL_WEIGHTS_H

#include "model/config.h"
#include "model/linear.h"
#include "model/tensors.h"
#include "model/vector.h"

/* The fully connected parts of a layer. */
enum stage {
	STAGE_PROJECT, /* to query, key and value */
	STAGE_MERGE,   /* of the attention heads */
	STAGE_EXPAND,
	STAGE_CONTRACT,
	STAGE_COUNT,
};

struct layer {
	struct linear stages[STAGE_COUNT];
	struct layer_norm after_attention, after_all;
	float *distances; /* see attention.h */
};

/* A row of weights and a bias for each output, applied to one token. */
struct dense {
	float *weights, *bias;
};

struct weights {
	struct config config;
	enum precision precision;
	struct matmul *matmuls[STAGE_COUNT];
	size_t block_size;

	struct tensor words;
	struct layer_norm after_words;
	struct layer *layers;
	struct dense pooler, classifier;
};

/* Sets all but `words` and what points into the block. */
void weights_init(struct weights *weights, const struct config *config,
		  enum precision precision);
void weights_release(struct weights *weights);

/* Points into `block`, which is aligned and borrowed. */
void weights_place(struct weights *weights, void *block);

#endif
