#include "model/encoder.h"

#include "model/attention.h"
#include "model/simd.h"

struct encoder {
	const struct config *config;
	size_t tokens;
	struct moments *seen; /* for each stage, or NULL */

	/* These have a row for each token. */
	float *state, *wide, *attended, *update;
	void *scratch;
};

/* Rows past the last token are multiplied too, so they must hold numbers. */
static void clear_spare_rows(float *rows, size_t count, size_t width)
{
	memset(rows + count * width, 0,
	       (round_up(count, ROW_GROUP) - count) * width * sizeof(*rows));
}

struct encoder *encoder_new(const struct config *config)
{
	struct encoder *encoder = xcalloc(1, sizeof(*encoder));
	size_t column = round_up(MAX_TOKENS, ROW_GROUP) * sizeof(float);
	size_t widest = MAX(3 * config->hidden, config->intermediate);

	encoder->config = config;
	encoder->state = vector_allocate(column * config->hidden);
	encoder->wide = vector_allocate(column * widest);
	encoder->attended = vector_allocate(column * config->hidden);
	encoder->update = vector_allocate(column * config->hidden);
	encoder->scratch =
		vector_allocate(MAX(linear_scratch_size(widest),
				    attention_scratch_size() * sizeof(float)));
	return encoder;
}

void encoder_free(struct encoder *encoder)
{
	free(encoder->state);
	free(encoder->wide);
	free(encoder->attended);
	free(encoder->update);
	free(encoder->scratch);
	free(encoder);
}

void encoder_embed(struct encoder *encoder, const struct weights *weights,
		   token_list tokens)
{
	size_t hidden = encoder->config->hidden;

	encoder->tokens = tokens.len;
	for (size_t i = 0; i < tokens.len; i++) {
		float *row = encoder->state + i * hidden;

		tensor_read_row(&weights->words, tokens.at[i], row);
		vector_normalize(row, hidden, &weights->after_words);
	}
}

static void add_moments(struct moments *moments, const float *in, size_t rows,
			size_t width)
{
	for (size_t row = 0; row < rows; row++, in += width) {
		for (size_t i = 0; i < width; i++) {
			moments->sums[i] += in[i];
			moments->squares[i] += in[i] * in[i];
		}
	}
	moments->rows += rows;
}

static void run_stage(struct encoder *encoder, const struct layer *layer,
		      enum stage stage, float *in, size_t rows, float *out)
{
	const struct linear *linear = &layer->stages[stage];

	if (encoder->seen)
		add_moments(&encoder->seen[stage], in, rows, linear->inputs);
	clear_spare_rows(in, rows, linear->inputs);
	linear_apply(linear, in, rows, out, encoder->scratch);
}

static void add_update(struct encoder *encoder, size_t rows,
		       const struct layer_norm *norm)
{
	size_t hidden = encoder->config->hidden;

	for (size_t at = 0; at < rows * hidden; at += hidden) {
		vector_add(encoder->state + at, encoder->update + at, hidden);
		vector_normalize(encoder->state + at, hidden, norm);
	}
}

/* Brings the state of the first `rows` tokens up to date. */
static void run_layer(struct encoder *encoder, const struct layer *layer,
		      size_t rows)
{
	float *state = encoder->state, *wide = encoder->wide;
	float *attended = encoder->attended, *update = encoder->update;

	run_stage(encoder, layer, STAGE_PROJECT, state, encoder->tokens, wide);
	attention_apply(encoder->config, layer->distances, wide,
			encoder->tokens, rows, attended, encoder->scratch);
	run_stage(encoder, layer, STAGE_MERGE, attended, rows, update);
	add_update(encoder, rows, &layer->after_attention);

	run_stage(encoder, layer, STAGE_EXPAND, state, rows, wide);
	vector_gelu(wide, rows * encoder->config->intermediate);
	run_stage(encoder, layer, STAGE_CONTRACT, wide, rows, update);
	add_update(encoder, rows, &layer->after_all);
}

void encoder_observe(struct encoder *encoder, const struct layer *layer,
		     struct moments seen[STAGE_COUNT])
{
	encoder->seen = seen;
	run_layer(encoder, layer, encoder->tokens);
	encoder->seen = NULL;
}

static void run_dense(const struct dense *dense, const float *in, size_t inputs,
		      float *out, size_t outputs)
{
	for (size_t i = 0; i < outputs; i++)
		out[i] = vector_dot(dense->weights + i * inputs, in, inputs) +
			 dense->bias[i];
}

void encoder_run(struct encoder *encoder, const struct weights *weights,
		 token_list tokens, float *logits, float *states)
{
	const struct config *config = encoder->config;
	float *pooled = encoder->update;

	encoder_embed(encoder, weights, tokens);
	for (size_t i = 0; i + 1 < config->layers; i++)
		run_layer(encoder, &weights->layers[i], tokens.len);
	if (states)
		memcpy(states, encoder->state,
		       tokens.len * config->hidden * sizeof(*states));
	/* The class is read from the first token alone. */
	run_layer(encoder, &weights->layers[config->layers - 1], 1);
	run_dense(&weights->pooler, encoder->state, config->hidden, pooled,
		  config->hidden);
	vector_gelu(pooled, config->hidden);
	run_dense(&weights->classifier, pooled, config->hidden, logits,
		  config->classes);
}
