#include "model/linear.h"

#include <math.h>

#include "model/config.h"
#include "model/simd.h"
#include "model/vector.h"

typedef int32_t sum_in_place __attribute__((may_alias));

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
	struct integer_range range = matmul_ranges().weights;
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
			quantize_round(row, inputs, &range, out + i * inputs);
	}
	free(zeroes);
	free(inverse);
}

/* The excess is what the sums come to when every input stands for 0. */
static void measure_excess(const struct linear *linear)
{
	uint8_t *zeroes = vector_allocate(ROW_GROUP * linear->inputs);
	int32_t *sums = xcalloc(ROW_GROUP * linear->outputs, sizeof(*sums));

	memset(zeroes, matmul_ranges().inputs.offset,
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

size_t linear_scratch_size(size_t inputs)
{
	return round_up(MAX_TOKENS, ROW_GROUP) * inputs * sizeof(uint16_t);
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

static void apply_int8(const struct linear *linear, const float *in,
		       size_t rows, float *out, float *scratch)
{
	struct integer_range range = matmul_ranges().inputs;
	size_t inputs = linear->inputs;
	uint8_t *bytes = (uint8_t *)(scratch + inputs);
	float units[MAX_TOKENS];

	for (size_t row = 0; row < rows; row++) {
		quantize_rotate(in + row * inputs, linear->centre, linear->gain,
				inputs, scratch);
		units[row] = quantize_round(scratch, inputs, &range,
					    bytes + row * inputs);
	}
	matmul_run(linear->matmul, bytes, rows, linear->weights, out);
	for (size_t row = 0; row < rows; row++)
		restore_output(linear, units[row], out + row * linear->outputs);
}

void linear_apply(const struct linear *linear, const float *in, size_t rows,
		  float *out, void *scratch)
{
	bool is_narrow = linear->precision == PRECISION_BFLOAT16;

	if (linear->precision == PRECISION_INT8) {
		apply_int8(linear, in, rows, out, scratch);
		return;
	}
	if (is_narrow)
		vector_to_bfloat16(in,
				   round_up(rows, ROW_GROUP) * linear->inputs,
				   scratch);
	matmul_run(linear->matmul, is_narrow ? scratch : in, rows,
		   linear->weights, out);
	for (size_t row = 0; row < rows; row++)
		vector_add(out + row * linear->outputs, linear->bias,
			   linear->outputs);
}
