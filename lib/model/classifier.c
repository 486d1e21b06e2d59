#include "model/classifier.h"

#include <errno.h>
#include <math.h>

#include "core/file.h"
#include "core/pool.h"
#include "model/convert.h"
#include "model/encoder.h"
#include "model/refuse.h"

int classifier_precision;

const struct option_spec classifier_options[] = {
	{"precision", "auto|float32|bfloat16|int8",
	 "the arithmetic of the embedded model",
	 .choice = &classifier_precision},
	{0},
};

struct classifier {
	char *name, *identity;
	struct str files[3];
	struct tokenizer *tokenizer;
	struct weights weights;
	void *block;
};

struct classifier *classifier_open(const char *name, enum precision precision,
				   struct buf *error)
{
	const char *names[] = {"config.json", "tokenizer.json",
			       "model.safetensors"};
	struct classifier *c = xcalloc(1, sizeof(*c));
	struct config config;
	struct tensors tensors;

	c->name = xasprintf("%s", name ? name : CLASSIFIER_DEFAULT);
	precision = matmul_choose(precision);
	c->identity = xasprintf("%s %d 0", c->name, precision);
	for (size_t i = 0; i < 3; i++) {
		char *path = xasprintf("%s/%s", c->name, names[i]);

		if (!file_map(path, &c->files[i])) {
			buf_printf(error, "%s: %s", path, strerror(errno));
			return NULL;
		}
		free(path);
	}
	if (!config_parse(&config, c->files[0], error) ||
	    !(c->tokenizer = tokenizer_new(c->files[1], error)) ||
	    !tensors_parse(&tensors, c->files[2], error))
		return NULL;
	weights_init(&c->weights, &config, precision);
	c->block = vector_allocate(c->weights.block_size);
	weights_place(&c->weights, c->block);
	if (!tensors_find(&tensors, "deberta.embeddings.word_embeddings.weight",
			  config.vocabulary, config.hidden, &c->weights.words,
			  error) ||
	    !convert_weights(&c->weights, &tensors, c->tokenizer, error))
		return NULL;
	return c;
}

void classifier_close(struct classifier *c)
{
	weights_release(&c->weights);
	tokenizer_free(c->tokenizer);
	free(c->block);
	free(c->name);
	free(c->identity);
	free(c);
}

const char *classifier_name(const struct classifier *classifier)
{
	return classifier->name;
}

const char *classifier_identity(const struct classifier *classifier)
{
	return classifier->identity;
}

size_t classifier_callers(void)
{
	return pool_cores();
}

bool classifier_run(struct classifier *classifier, struct str premise,
		    struct str hypothesis, float logits[INFERENCE_COUNT],
		    struct buf *error)
{
	const struct config *config = &classifier->weights.config;
	token_list tokens = tokenizer_encode(classifier->tokenizer, premise,
					     hypothesis, MAX_TOKENS);
	struct encoder *encoder = encoder_new(config);
	float raw[INFERENCE_COUNT];

	(void)error;
	encoder_run(encoder, &classifier->weights, tokens, raw);
	for (size_t i = 0; i < config->classes; i++)
		logits[config->meaning[i]] = raw[i];
	encoder_free(encoder);
	vec_release(&tokens);
	return true;
}
