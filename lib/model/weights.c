#include "model/weights.h"

#include "model/attention.h"
#include "model/simd.h"

/* Hands out a block piece by piece. Without one, it only measures. */
struct cursor {
	char *block;
	size_t used;
};

static void *take(struct cursor *cursor, size_t count, size_t size)
{
	size_t start = cursor->used;

	cursor->used += round_up(count * size, ALIGNMENT);
	return cursor->block ? cursor->block + start : NULL;
}

static float *take_floats(struct cursor *cursor, size_t count)
{
	return take(cursor, count, sizeof(float));
}

static void place_norm(struct layer_norm *norm, const struct config *config,
		       struct cursor *cursor)
{
	norm->gain = take_floats(cursor, config->hidden);
	norm->bias = take_floats(cursor, config->hidden);
	norm->epsilon = config->epsilon;
}

static void place_linear(struct linear *linear, struct cursor *cursor)
{
	linear->weights = take(cursor, matmul_packed_size(linear->matmul), 1);
	linear->bias = take_floats(cursor, linear->outputs);
	if (linear->precision != PRECISION_INT8)
		return;
	linear->centre = take_floats(cursor, linear->inputs);
	linear->gain = take_floats(cursor, linear->inputs);
	linear->unit = take_floats(cursor, linear->outputs);
	linear->excess = take(cursor, linear->outputs, sizeof(int32_t));
}

static void place_dense(struct dense *dense, size_t inputs, size_t outputs,
			struct cursor *cursor)
{
	dense->weights = take_floats(cursor, outputs * inputs);
	dense->bias = take_floats(cursor, outputs);
}

void weights_place(struct weights *weights, void *block)
{
	const struct config *config = &weights->config;
	struct cursor cursor = {block};

	place_norm(&weights->after_words, config, &cursor);
	for (size_t i = 0; i < config->layers; i++) {
		struct layer *layer = &weights->layers[i];

		for (size_t stage = 0; stage < STAGE_COUNT; stage++)
			place_linear(&layer->stages[stage], &cursor);
		place_norm(&layer->after_attention, config, &cursor);
		place_norm(&layer->after_all, config, &cursor);
		layer->distances =
			take_floats(&cursor, attention_table_size(config));
	}
	place_dense(&weights->pooler, config->hidden, config->hidden, &cursor);
	place_dense(&weights->classifier, config->hidden, config->classes,
		    &cursor);
	weights->block_size = cursor.used;
}

void weights_init(struct weights *weights, const struct config *config,
		  enum precision precision)
{
	size_t hidden = config->hidden, wide = config->intermediate;
	struct linear stages[STAGE_COUNT] = {
		[STAGE_PROJECT] = {precision, hidden, 3 * hidden},
		[STAGE_MERGE] = {precision, hidden, hidden},
		[STAGE_EXPAND] = {precision, hidden, wide},
		[STAGE_CONTRACT] = {precision, wide, hidden},
	};

	*weights = (struct weights){*config, precision};
	weights->layers = xcalloc(config->layers, sizeof(*weights->layers));
	for (size_t i = 0; i < STAGE_COUNT; i++)
		stages[i].matmul = weights->matmuls[i] = matmul_new(
			precision, stages[i].inputs, stages[i].outputs);
	for (size_t i = 0; i < config->layers; i++)
		memcpy(weights->layers[i].stages, stages, sizeof(stages));
	weights_place(weights, NULL);
}

void weights_release(struct weights *weights)
{
	for (size_t i = 0; weights->layers && i < STAGE_COUNT; i++)
		matmul_free(weights->matmuls[i]);
	free(weights->layers);
	*weights = (struct weights){0};
}
