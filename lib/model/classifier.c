#include "model/classifier.h"

#include <math.h>
#include <pthread.h>

#include "core/cache.h"
#include "core/file.h"
#include "model/encoder.h"
#include "model/files.h"
#include "model/packed.h"
#include "model/refuse.h"
#include "model/vocabulary.h"

/* Raise this with any change to the logits or to the packed block. */
#define ARITHMETIC_VERSION 3

/* How far below its others lies the class that a model of two lacks. */
#define MISSING_CLASS_GAP 20

int classifier_precision;

const struct option_spec classifier_options[] = {
	{"precision", "auto|float32|bfloat16|int8",
	 "the arithmetic of the embedded model",
	 .choice = &classifier_precision},
	{0},
};

struct classifier {
	char *name;
	enum precision precision;
	struct files files;
	struct packed packed;

	pthread_mutex_t lock; /* over loading, and `idle` */
	bool is_loaded;
	struct buf failure; /* why it cannot be */
	VEC(struct encoder *) idle;

	struct tokenizer *tokenizer;
	struct str tensor_file;
	struct weights weights;
};

static bool read_config(const struct files *files, struct config *config,
			struct buf *error)
{
	struct str json = {0};
	bool ok = files_map(files, FILE_CONFIG, &json, error) &&
		  config_parse(config, json, error);

	file_unmap(json);
	return ok;
}

/* NULL on failure. */
static struct tokenizer *load_tokenizer(const struct files *files,
					struct buf *error)
{
	struct cache *cache = cache_open(NULL, "models/vocabularies");
	struct digest key =
		DIGEST(str_of(files->version), STR(VOCABULARY_FORMAT));
	struct buf block = {0};
	struct str json = {0};
	bool ok = files_map(files, FILE_TOKENIZER, &json, error);

	if (ok && !cache_get(cache, &key, &block)) {
		ok = vocabulary_compile(json, &block, error);
		if (ok)
			cache_put(cache, &key, buf_str(&block));
	}

	struct tokenizer *tokenizer = ok ? tokenizer_new(&block, error) : NULL;

	buf_release(&block);
	file_unmap(json);
	cache_close(cache);
	return tokenizer;
}

static bool load(struct classifier *classifier, struct buf *error)
{
	struct weights *weights = &classifier->weights;
	struct tensors tensors;
	struct config config;

	if (!read_config(&classifier->files, &config, error))
		return false;
	classifier->tokenizer = load_tokenizer(&classifier->files, error);
	if (!classifier->tokenizer)
		return false;
	if (tokenizer_size(classifier->tokenizer) > config.vocabulary)
		return REFUSE(error,
			      "tokenizer.json has more tokens than the model");
	if (!files_map(&classifier->files, FILE_TENSORS,
		       &classifier->tensor_file, error) ||
	    !tensors_parse(&tensors, classifier->tensor_file, error))
		return false;
	weights_init(weights, &config, classifier->precision);
	return tensors_find(&tensors,
			    "deberta.embeddings.word_embeddings.weight",
			    config.vocabulary, config.hidden, &weights->words,
			    error) &&
	       packed_load(&classifier->packed, weights, &tensors,
			   classifier->tokenizer, error);
}

static void choose_arithmetic(struct classifier *classifier,
			      enum precision wanted)
{
	struct buf arithmetic = {0};

	classifier->precision = matmul_choose(wanted);
	if (wanted != PRECISION_AUTO && wanted != classifier->precision)
		diag_note("this processor has no fast %s; using float32",
			  wanted == PRECISION_INT8 ? "int8" : "bfloat16");
	matmul_describe(&arithmetic);
	buf_printf(&arithmetic, " %d", classifier->precision);
	classifier->packed.slot =
		DIGEST(str_of(classifier->files.folder), buf_str(&arithmetic));
	buf_printf(&arithmetic, " %d", ARITHMETIC_VERSION);
	classifier->packed.identity =
		DIGEST(str_of(classifier->files.version), buf_str(&arithmetic));
	buf_release(&arithmetic);
}

static bool fail(const struct classifier *classifier, struct str reason,
		 struct buf *error)
{
	return REFUSE(error, "cannot use the model '%s': %.*s",
		      classifier->name, STR_ARG(reason));
}

struct classifier *classifier_open(const char *name, enum precision precision,
				   struct buf *error)
{
	struct classifier *classifier = xcalloc(1, sizeof(*classifier));
	struct files *files = &classifier->files;
	struct buf *failure = &classifier->failure;
	struct config config;

	classifier->name = str_dup(str_of(name ? name : CLASSIFIER_DEFAULT));
	pthread_mutex_init(&classifier->lock, NULL);
	if (!files_find(files, classifier->name, failure) ||
	    (!files->is_pinned && !read_config(files, &config, failure))) {
		fail(classifier, buf_str(failure), error);
		classifier_close(classifier);
		return NULL;
	}
	choose_arithmetic(classifier, precision);
	return classifier;
}

void classifier_close(struct classifier *classifier)
{
	if (!classifier)
		return;
	for (size_t i = 0; i < classifier->idle.len; i++)
		encoder_free(classifier->idle.at[i]);
	vec_release(&classifier->idle);
	weights_release(&classifier->weights);
	file_unmap(classifier->packed.mapping);
	file_unmap(classifier->tensor_file);
	tokenizer_free(classifier->tokenizer);
	files_release(&classifier->files);
	buf_release(&classifier->failure);
	pthread_mutex_destroy(&classifier->lock);
	free(classifier->name);
	free(classifier);
}

const char *classifier_name(const struct classifier *classifier)
{
	return classifier->name;
}

const char *classifier_identity(const struct classifier *classifier)
{
	return classifier->packed.identity.hex;
}

/* NULL where the model cannot be loaded. */
static struct encoder *borrow_encoder(struct classifier *classifier)
{
	struct encoder *encoder = NULL;

	pthread_mutex_lock(&classifier->lock);
	if (!classifier->is_loaded && !classifier->failure.len)
		classifier->is_loaded = load(classifier, &classifier->failure);
	if (classifier->idle.len)
		encoder = classifier->idle.at[--classifier->idle.len];
	else if (classifier->is_loaded)
		encoder = encoder_new(&classifier->weights.config);
	pthread_mutex_unlock(&classifier->lock);
	return encoder;
}

/* Takes over `rows`, which has all the tokens, and keeps the hypothesis's. */
static struct token_states states_of(const struct classifier *classifier,
				     token_list tokens, float *rows)
{
	const struct weights *weights = &classifier->weights;
	size_t first = tokenizer_second_start(classifier->tokenizer, tokens);
	size_t count = tokens.len - 1 - first, width = weights->config.hidden;
	struct str head = {(const char *)weights->classifier.weights,
			   width * sizeof(float)};

	memmove(rows, rows + first * width, count * width * sizeof(*rows));
	return (struct token_states){rows, count, width, digest_of(head)};
}

struct str classifier_word_at(const struct classifier *classifier,
			      struct str hypothesis, size_t index)
{
	return tokenizer_word_at(classifier->tokenizer, hypothesis, index);
}

bool classifier_run(struct classifier *classifier, struct str premise,
		    struct str hypothesis, float logits[INFERENCE_COUNT],
		    struct token_states *states, struct buf *error)
{
	const struct config *config = &classifier->weights.config;
	struct encoder *encoder = borrow_encoder(classifier);
	float by_class[INFERENCE_COUNT];

	if (!encoder)
		return fail(classifier, buf_str(&classifier->failure), error);

	token_list tokens = tokenizer_encode(classifier->tokenizer, premise,
					     hypothesis, MAX_TOKENS);

	float *rows = states ? xrealloc(NULL, tokens.len * config->hidden,
					sizeof(*rows))
			     : NULL;

	encoder_run(encoder, &classifier->weights, tokens, by_class, rows);
	pthread_mutex_lock(&classifier->lock);
	vec_push(&classifier->idle, encoder);
	pthread_mutex_unlock(&classifier->lock);
	if (states)
		*states = states_of(classifier, tokens, rows);
	vec_release(&tokens);

	logits[CONTRADICTION] =
		MIN(by_class[0], by_class[1]) - MISSING_CLASS_GAP;
	for (size_t i = 0; i < config->classes; i++) {
		if (!isfinite(by_class[i]))
			return fail(classifier,
				    STR("its answer is not a number"), error);
		logits[config->meaning[i]] = by_class[i];
	}
	return true;
}
