/* Asking the embedded model, through a cache of its answers. */
#ifndef CITE_JUDGE_INFERENCE_H
#define CITE_JUDGE_INFERENCE_H

#include "core/cache.h"
#include "judge/comparison.h"
#include "model/classifier.h"

/* Sets the model's features, or returns false and adds why to `error`. */
bool inference_measure(struct cache *cache, struct classifier *classifier,
		       struct comparison *comparison, struct buf *error);

/* The part of that which comes from the model's classes. */
void inference_take_logits(struct features *features,
			   const float logits[INFERENCE_COUNT]);

#endif
