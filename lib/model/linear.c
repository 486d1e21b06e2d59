#include "model/linear.h"

#include <math.h>

#include "model/simd.h"
#include "model/vector.h"

typedef int32_t sum_in_place __attribute__((may_alias));

static const size_t value_sizes[] = {
	[PRECISION_FLOAT32] = sizeof(float),
	[PRECISION_BFLOAT16] = sizeof(uint16_t),
	[PRECISION_INT8] = sizeof(uint8_t),
};

/* A fixed coin for each input, so that no pattern survives the rotation. */
static float random_sign(size_t input)
{
	uint32_t mixed = (uint32_t)input * 0x9e3779b1U;

	return (mixed ^ mixed >> 15) * 0x85ebca6bU >> 31 ? -1 : 1;
}

/*
 * Rounding errs in proportion to the length of a row of inputs times that of a
 * row of weights. So the typical input is taken out, to be added exactly with
 * the bias, and each input is scaled to be as large as its weights.
 */
static void balance(const struct linear *linear, const float *weights,
		    const struct moments *typical)
{
	size_t inputs = linear->inputs;
	float *power = xcalloc(inputs, sizeof(*power));
	float *variance = xcalloc(inputs, sizeof(*variance));
	float mean_power = 1e-20F, mean_variance = 1e-20F;

	for (size_t row = 0; row < linear->outputs; row++, weights += inputs)
#pragma omp simd
		for (size_t i = 0; i < inputs; i++)
			power[i] += weights[i] * weights[i];
	for (size_t i = 0; i < inputs; i++) {
		float mean = typical->sums[i] / (float)typical->rows;

		linear->centre[i] = mean;
		variance[i] =
			fmaxf(0, typical->squares[i] / (float)typical->rows -
					 mean * mean);
		mean_power += power[i] / (float)inputs;
		mean_variance += variance[i] / (float)inputs;
	}
	/* A small sample misses inputs that are seldom large: hence a floor. */
	for (size_t i = 0; i < inputs; i++)
		linear->gain[i] =
			random_sign(i) *
			powf((power[i] / mean_power + 0.01F) /
				     (variance[i] / mean_variance + 0.1F),
			     0.25F);
	free(power);
	free(variance);
}

static void quantize_weights(const struct linear *linear, float *weights,
			     uint8_t *out)
{
	const struct integer_range *range = &matmul_ranges()->weights;
	size_t inputs = linear->inputs;
	float *zeroes = xcalloc(inputs, sizeof(*zeroes));
	float *inverse = xcalloc(inputs, sizeof(*inverse));

	for (size_t i = 0; i < inputs; i++)
		inverse[i] = 1 / (linear->gain[i] * (float)inputs);
	for (size_t i = 0; i < linear->outputs; i++) {
		float *row = weights + i * inputs;

		linear->bias[i] += vector_dot(row, linear->centre, inputs);
		quantize_rotate(row, zeroes, inverse, inputs, row);
		linear->unit[i] =
			quantize_round(row, inputs, range, out + i * inputs);
	}
	free(zeroes);
	free(inverse);
}

/* The excess is what the sums come to when every input stands for 0. */
static void measure_excess(const struct linear *linear)
{
	uint8_t *zeroes = vector_allocate(ROW_GROUP * linear->inputs);
	int32_t *sums = xcalloc(ROW_GROUP * linear->outputs, sizeof(*sums));

	memset(zeroes, matmul_ranges()->inputs.offset,
	       ROW_GROUP * linear->inputs);
	matmul_run(linear->matmul, zeroes, 1, linear->weights, sums);
	memcpy(linear->excess, sums, linear->outputs * sizeof(*sums));
	free(zeroes);
	free(sums);
}

void linear_pack(const struct linear *linear, float *weights,
		 const struct moments *typical)
{
	size_t count = linear->inputs * linear->outputs;
	void *narrow = NULL;

	if (linear->precision == PRECISION_INT8) {
		narrow = vector_allocate(count);
		balance(linear, weights, typical);
		quantize_weights(linear, weights, narrow);
	} else if (linear->precision == PRECISION_BFLOAT16) {
		narrow = vector_allocate(count * sizeof(uint16_t));
		vector_to_bfloat16(weights, count, narrow);
	}
	matmul_pack(linear->matmul, narrow ? narrow : weights, linear->weights);
	free(narrow);
	if (linear->precision == PRECISION_INT8)
		measure_excess(linear);
}

void workspace_init(struct workspace *space, size_t width)
{
	size_t row = width * sizeof(float);

	space->in = vector_allocate((MAX_TOKENS + ROW_GROUP) * row);
	space->out = vector_allocate((MAX_TOKENS + ROW_GROUP) * row);
	space->rotated = vector_allocate(row);
	space->range = &matmul_ranges()->inputs;
}

void workspace_release(struct workspace *space)
{
	free(space->in);
	free(space->out);
	free(space->rotated);
}

static void *input_row(const struct linear *linear,
		       const struct workspace *space, size_t row)
{
	return (char *)space->in +
	       row * linear->inputs * value_sizes[linear->precision];
}

void linear_feed(const struct linear *linear, struct workspace *space,
		 size_t row, const float *values)
{
	void *in = input_row(linear, space, row);
	size_t count = linear->inputs;

	if (linear->precision == PRECISION_INT8) {
		quantize_rotate(values, linear->centre, linear->gain, count,
				space->rotated);
		space->units[row] =
			quantize_round(space->rotated, count, space->range, in);
	} else if (linear->precision == PRECISION_BFLOAT16) {
		vector_to_bfloat16(values, count, in);
	} else {
		memcpy(in, values, count * sizeof(*values));
	}
}

void linear_multiply(const struct linear *linear, struct workspace *space,
		     size_t rows)
{
	/* The rest of the last group is multiplied too, so it holds zeroes. */
	memset(input_row(linear, space, rows), 0,
	       ROW_GROUP * linear->inputs * value_sizes[linear->precision]);
	matmul_run(linear->matmul, space->in, rows, linear->weights,
		   space->out);
}

VECTORIZED static void restore_output(const struct linear *linear,
				      float input_unit, float *row)
{
	const sum_in_place *sums = (const sum_in_place *)row;
	const float *unit = linear->unit, *bias = linear->bias;
	const int32_t *excess = linear->excess;
	size_t count = linear->outputs;

#pragma omp simd
	for (size_t i = 0; i < count; i++)
		row[i] = (float)(sums[i] - excess[i]) * unit[i] * input_unit +
			 bias[i];
}

float *linear_result(const struct linear *linear, struct workspace *space,
		     size_t row)
{
	float *result = space->out + row * linear->outputs;

	if (linear->precision == PRECISION_INT8)
		restore_output(linear, space->units[row], result);
	else
		vector_add(result, linear->bias, linear->outputs);
	return result;
}
