/*
 * The embedded model: does a premise entail a hypothesis? Any DeBERTa-v3
 * classifier with two or three classes serves, by hub name or from a folder.
 */
#ifndef CITE_MODEL_CLASSIFIER_H
#define CITE_MODEL_CLASSIFIER_H

#include "core/buf.h"
#include "core/digest.h"
#include "core/options.h"
#include "model/precision.h"

#define CLASSIFIER_DEFAULT "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
#define CLASSIFIER_MULTILINGUAL                                                \
	"MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"

/* The order of the logits, whatever the model's own. */
enum inference {
	ENTAILMENT,
	NEUTRAL,
	CONTRADICTION,
	INFERENCE_COUNT,
};

/* The table of --precision, and what it has set. */
extern const struct option_spec classifier_options[];
extern int classifier_precision;

struct classifier;

/*
 * `name` is a folder, a hub name or NULL for the default. This is cheap, and
 * for the models named above it reads nothing; any other hub model is looked
 * up the first time. Returns NULL with the reason added to `error`.
 */
struct classifier *classifier_open(const char *name, enum precision precision,
				   struct buf *error);
void classifier_close(struct classifier *classifier);

const char *classifier_name(const struct classifier *classifier);

/* Changes whenever results may: with weights, precision and our arithmetic. */
const char *classifier_identity(const struct classifier *classifier);

/* What the model makes of each token of a hypothesis, before its last layer. */
struct token_states {
	float *rows; /* for the caller to free */
	size_t count, width;
	struct digest model; /* the same for any copy, at any precision */
};

/*
 * Any thread may call this, which uses one core. The first call downloads and
 * loads the model; if that fails, it and every later call return false and add
 * why to `error`.
 *
 * A pair too long for the model loses the end of its premise first. Markers
 * such as "[SEP]" are read as plain text. A model of two classes gives its
 * second as NEUTRAL, and a CONTRADICTION far below both. The logits depend on
 * nothing but the pair, the identity and the kind of processor. `states` may
 * be NULL.
 */
bool classifier_run(struct classifier *classifier, struct str premise,
		    struct str hypothesis, float logits[INFERENCE_COUNT],
		    struct token_states *states, struct buf *error)
	__attribute__((warn_unused_result));

/* After a run: the word of a hypothesis that its token `index` belongs to. */
struct str classifier_word_at(const struct classifier *classifier,
			      struct str hypothesis, size_t index);

#endif
