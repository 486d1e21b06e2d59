#include "model/encoder.h"

#include "model/attention.h"

struct encoder {
	const struct config *config;
	size_t tokens;
	struct moments *seen; /* for each stage, or NULL */

	float *state, *attended; /* a row for each token */
	float *scores;		 /* attention's scratch space */
	struct workspace space;
};

struct encoder *encoder_new(const struct config *config)
{
	struct encoder *encoder = xcalloc(1, sizeof(*encoder));
	size_t size = MAX_TOKENS * config->hidden * sizeof(float);

	encoder->config = config;
	encoder->state = vector_allocate(size);
	encoder->attended = vector_allocate(size);
	encoder->scores =
		vector_allocate(attention_scratch_size() * sizeof(float));
	workspace_init(&encoder->space,
		       MAX(3 * config->hidden, config->intermediate));
	return encoder;
}

void encoder_free(struct encoder *encoder)
{
	free(encoder->state);
	free(encoder->attended);
	free(encoder->scores);
	workspace_release(&encoder->space);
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

static void feed(struct encoder *encoder, const struct layer *layer,
		 enum stage stage, size_t row, const float *values)
{
	const struct linear *linear = &layer->stages[stage];

	linear_feed(linear, &encoder->space, row, values);
	if (!encoder->seen)
		return;

	struct moments *moments = &encoder->seen[stage];

	for (size_t i = 0; i < linear->inputs; i++) {
		moments->sums[i] += values[i];
		moments->squares[i] += values[i] * values[i];
	}
	moments->rows++;
}

/* Adds a stage's result to a token's state, and returns that. */
static float *update(struct encoder *encoder, const struct linear *linear,
		     size_t row, const struct layer_norm *norm)
{
	size_t hidden = encoder->config->hidden;
	float *state = encoder->state + row * hidden;

	vector_add(state, linear_result(linear, &encoder->space, row), hidden);
	vector_normalize(state, hidden, norm);
	return state;
}

/* Brings the state of the first `rows` tokens up to date. */
static void run_layer(struct encoder *encoder, const struct layer *layer,
		      size_t rows)
{
	const struct config *config = encoder->config;
	const struct linear *stages = layer->stages;
	struct workspace *space = &encoder->space;
	size_t hidden = config->hidden, tokens = encoder->tokens;

	for (size_t i = 0; i < tokens; i++)
		feed(encoder, layer, STAGE_PROJECT, i,
		     encoder->state + i * hidden);
	linear_multiply(&stages[STAGE_PROJECT], space, tokens);
	for (size_t i = 0; i < tokens; i++)
		linear_result(&stages[STAGE_PROJECT], space, i);
	attention_apply(config, layer->distances, space->out, tokens, rows,
			encoder->attended, encoder->scores);

	for (size_t i = 0; i < rows; i++)
		feed(encoder, layer, STAGE_MERGE, i,
		     encoder->attended + i * hidden);
	linear_multiply(&stages[STAGE_MERGE], space, rows);

	for (size_t i = 0; i < rows; i++)
		feed(encoder, layer, STAGE_EXPAND, i,
		     update(encoder, &stages[STAGE_MERGE], i,
			    &layer->after_attention));
	linear_multiply(&stages[STAGE_EXPAND], space, rows);

	for (size_t i = 0; i < rows; i++) {
		float *wide = linear_result(&stages[STAGE_EXPAND], space, i);

		vector_gelu(wide, config->intermediate);
		feed(encoder, layer, STAGE_CONTRACT, i, wide);
	}
	linear_multiply(&stages[STAGE_CONTRACT], space, rows);
	for (size_t i = 0; i < rows; i++)
		update(encoder, &stages[STAGE_CONTRACT], i, &layer->after_all);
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
	float *pooled = encoder->attended;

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
