/* Asking the embedded models, through a cache of their answers. */
#ifndef CITE_JUDGE_INFERENCE_H
#define CITE_JUDGE_INFERENCE_H

#include "judge/comparison.h"
#include "model/classifier.h"

struct inferrer;

/*
 * `model` is NULL to choose by language, and `cache_root` for the default.
 * Returns NULL with the reason added to `error`. Threads may share one.
 */
struct inferrer *inferrer_open(const char *model, const char *cache_root,
			       struct buf *error);
void inferrer_close(struct inferrer *inferrer);

/* The judge's name in a record, for English or for other languages. */
const char *inferrer_name(const struct inferrer *inferrer, bool english);

/* Sets the model's features, or returns false and adds why to `error`. */
bool inferrer_measure(struct inferrer *inferrer, bool english,
		      struct comparison *comparison, struct buf *error);

/* The part of that which comes from the model's classes. */
void inference_take_logits(struct features *features,
			   const float logits[INFERENCE_COUNT]);

#endif
