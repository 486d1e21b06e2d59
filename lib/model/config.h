/* What config.json says of a model, if it is one that we can run. */
#ifndef CITE_MODEL_CONFIG_H
#define CITE_MODEL_CONFIG_H

#include "model/classifier.h"

/* The longest pair that DeBERTa-v3 was trained on. */
#define MAX_TOKENS ((size_t)512)

/* The width of an attention head, in every size of the family. */
#define HEAD_SIZE ((size_t)64)

struct config {
	size_t layers, heads, vocabulary;
	size_t hidden, intermediate;  /* multiples of HEAD_SIZE */
	size_t buckets, max_distance; /* of relative positions, on each side */
	float epsilon;
	size_t classes;
	enum inference meaning[INFERENCE_COUNT]; /* of each class */
};

/* False, with the reason added to `error`, for an unsuitable model. */
bool config_parse(struct config *config, struct str json, struct buf *error);

#endif
