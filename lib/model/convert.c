#include "model/convert.h"

#include <math.h>
#include <stdio.h>

#include "core/embed.h"
#include "core/progress.h"
#include "model/attention.h"
#include "model/encoder.h"
#include "model/refuse.h"

/* Lines of "premise|hypothesis", to see what a stage is typically given. */
EMBED(sample_pairs, "lib/model/sample.txt")

/* The modules that each stage is made of, one below the other. */
static const char *const stage_modules[STAGE_COUNT][3] = {
	[STAGE_PROJECT] = {"attention.self.query_proj",
			   "attention.self.key_proj",
			   "attention.self.value_proj"},
	[STAGE_MERGE] = {"attention.output.dense"},
	[STAGE_EXPAND] = {"intermediate.dense"},
	[STAGE_CONTRACT] = {"output.dense"},
};

struct converter {
	const struct config *config;
	const struct tensors *tensors;
	struct buf *error;
	char scope[48]; /* how the names of tensors begin */

	float *positions; /* the embeddings of the buckets of distances */
	float *matrix;	  /* the weights of one stage */

	/* One layer at a time in float32, and the samples going through. */
	struct weights exact;
	VEC(struct encoder *) samples;
};

static bool read_tensor(struct converter *converter, const char *module,
			const char *part, size_t rows, size_t columns,
			float *out)
{
	char *name = xasprintf("%s%s.%s", converter->scope, module, part);
	struct tensor tensor;
	bool ok = tensors_find(converter->tensors, name, rows, columns, &tensor,
			       converter->error);

	for (size_t row = 0; ok && row < rows; row++, out += columns) {
		tensor_read_row(&tensor, row, out);
		if (!isfinite(vector_dot(out, out, columns)))
			ok = REFUSE(converter->error,
				    "model.safetensors is damaged: %s holds "
				    "something that is not a number",
				    name);
	}
	free(name);
	return ok;
}

static bool read_dense(struct converter *converter, const char *module,
		       size_t inputs, size_t outputs, struct dense out)
{
	return read_tensor(converter, module, "weight", outputs, inputs,
			   out.weights) &&
	       read_tensor(converter, module, "bias", 1, outputs, out.bias);
}

static bool read_norm(struct converter *converter, const char *module,
		      const struct layer_norm *norm)
{
	size_t size = converter->config->hidden;

	return read_tensor(converter, module, "weight", 1, size, norm->gain) &&
	       read_tensor(converter, module, "bias", 1, size, norm->bias);
}

/* Attention divides by the root of its width times its three terms. */
static void scale_queries(struct dense project, size_t hidden)
{
	float scale = 1 / sqrtf(3 * HEAD_SIZE);

	for (size_t i = 0; i < hidden * hidden; i++)
		project.weights[i] *= scale;
	for (size_t i = 0; i < hidden; i++)
		project.bias[i] *= scale;
}

static bool convert_stage(struct converter *converter, enum stage stage,
			  const struct linear *linear,
			  const struct moments *typical)
{
	size_t parts = stage == STAGE_PROJECT ? 3 : 1;
	size_t inputs = linear->inputs, outputs = linear->outputs / parts;
	float *matrix = converter->matrix;

	for (size_t i = 0; i < parts; i++)
		if (!read_dense(converter, stage_modules[stage][i], inputs,
				outputs,
				(struct dense){matrix + i * outputs * inputs,
					       linear->bias + i * outputs}))
			return false;
	if (stage == STAGE_PROJECT)
		scale_queries((struct dense){matrix, linear->bias}, inputs);
	linear_pack(linear, matrix, typical);
	return true;
}

/* Fills all of a layer but its distances. */
static bool read_layer(struct converter *converter, const struct layer *layer,
		       const struct moments typical[STAGE_COUNT])
{
	for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
		if (!convert_stage(converter, stage, &layer->stages[stage],
				   &typical[stage]))
			return false;
	return read_norm(converter, "attention.output.LayerNorm",
			 &layer->after_attention) &&
	       read_norm(converter, "output.LayerNorm", &layer->after_all);
}

static void tabulate_distances(struct converter *converter,
			       const struct linear *project, float *tables)
{
	size_t count = 2 * converter->config->buckets, width = project->outputs;
	size_t batch = MAX_TOKENS / ROW_GROUP * ROW_GROUP;
	float *projected = xcalloc(count * width, sizeof(float));
	struct workspace space;

	workspace_init(&space, width);
	for (size_t first = 0; first < count; first += batch) {
		size_t rows = MIN(batch, count - first);

		for (size_t i = 0; i < rows; i++)
			linear_feed(project, &space, i,
				    converter->positions +
					    (first + i) * project->inputs);
		linear_multiply(project, &space, rows);
		for (size_t i = 0; i < rows; i++)
			memcpy(projected + (first + i) * width,
			       linear_result(project, &space, i),
			       width * sizeof(float));
	}
	attention_tabulate(converter->config, projected, tables);
	workspace_release(&space);
	free(projected);
}

static bool convert_layer(struct converter *converter, size_t number,
			  const struct layer *layer)
{
	struct layer *exact = &converter->exact.layers[0];
	struct moments typical[STAGE_COUNT] = {0};

	snprintf(converter->scope, sizeof(converter->scope),
		 "deberta.encoder.layer.%zu.", number);
	if (!read_layer(converter, exact, typical))
		return false;
	exact->distances = layer->distances;
	tabulate_distances(converter, &exact->stages[STAGE_PROJECT],
			   layer->distances);
	for (size_t i = 0; i < STAGE_COUNT; i++) {
		size_t inputs = layer->stages[i].inputs;

		typical[i].sums = xcalloc(2 * inputs, sizeof(float));
		typical[i].squares = typical[i].sums + inputs;
	}
	for (size_t i = 0; i < converter->samples.len; i++)
		encoder_observe(converter->samples.at[i], exact, typical);

	bool ok = read_layer(converter, layer, typical);

	for (size_t i = 0; i < STAGE_COUNT; i++)
		free(typical[i].sums);
	return ok;
}

/* All that is not in a layer. */
static bool convert_ends(struct converter *converter,
			 const struct weights *weights)
{
	const struct config *config = converter->config;
	const struct layer_norm *norm = &converter->exact.after_words;
	size_t hidden = config->hidden, buckets = 2 * config->buckets;

	if (!read_tensor(converter, "deberta.encoder.rel_embeddings", "weight",
			 buckets, hidden, converter->positions) ||
	    !read_norm(converter, "deberta.encoder.LayerNorm", norm))
		return false;
	for (size_t i = 0; i < buckets; i++)
		vector_normalize(converter->positions + i * hidden, hidden,
				 norm);
	return read_norm(converter, "deberta.embeddings.LayerNorm",
			 &weights->after_words) &&
	       read_dense(converter, "pooler.dense", hidden, hidden,
			  weights->pooler) &&
	       read_dense(converter, "classifier", hidden, config->classes,
			  weights->classifier);
}

static void embed_samples(struct converter *converter,
			  const struct weights *weights,
			  const struct tokenizer *tokenizer)
{
	for (struct str rest = sample_pairs(); rest.len;) {
		struct str hypothesis = str_cut(&rest, '\n');
		struct str premise = str_cut(&hypothesis, '|');
		token_list tokens = tokenizer_encode(tokenizer, premise,
						     hypothesis, MAX_TOKENS);
		struct encoder *encoder = encoder_new(converter->config);

		encoder_embed(encoder, weights, tokens);
		vec_push(&converter->samples, encoder);
		vec_release(&tokens);
	}
}

bool convert_weights(const struct weights *weights,
		     const struct tensors *tensors,
		     const struct tokenizer *tokenizer, struct buf *error)
{
	const struct config *config = &weights->config;
	size_t hidden = config->hidden;
	struct config one_layer = *config;
	struct converter converter = {
		config,
		tensors,
		error,
		.positions =
			xcalloc(2 * config->buckets * hidden, sizeof(float)),
		.matrix =
			xcalloc(MAX(3 * hidden, config->intermediate) * hidden,
				sizeof(float)),
	};

	one_layer.layers = 1;
	weights_init(&converter.exact, &one_layer, PRECISION_FLOAT32);

	void *block = vector_allocate(converter.exact.block_size);

	weights_place(&converter.exact, block);

	bool ok = convert_ends(&converter, weights);

	if (ok && weights->precision == PRECISION_INT8)
		embed_samples(&converter, weights, tokenizer);
	for (size_t i = 0; ok && i < config->layers; i++) {
		progress_show(i, config->layers,
			      "layers of the model prepared");
		ok = convert_layer(&converter, i, &weights->layers[i]);
	}
	progress_clear();
	for (size_t i = 0; i < converter.samples.len; i++)
		encoder_free(converter.samples.at[i]);
	vec_release(&converter.samples);
	weights_release(&converter.exact);
	free(block);
	free(converter.matrix);
	free(converter.positions);
	return ok;
}
