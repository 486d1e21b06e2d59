#include "model/vector.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/diag.h"
#include "core/mem.h"
#include "model/simd.h"

typedef uint16_t unaligned16 __attribute__((aligned(1), may_alias));

void *vector_allocate(size_t bytes)
{
	void *memory = aligned_alloc(ALIGNMENT, round_up(bytes + 1, ALIGNMENT));

	if (!memory)
		diag_die("out of memory");
	return memory;
}

INLINE float from_bits(uint32_t bits)
{
	float x;

	memcpy(&x, &bits, sizeof(x));
	return x;
}

INLINE uint32_t to_bits(float x)
{
	uint32_t bits;

	memcpy(&bits, &x, sizeof(bits));
	return bits;
}

VECTORIZED void vector_from_float16(const void *in, size_t count, float *out)
{
	const unaligned16 *halves = in;

#pragma omp simd
	for (size_t i = 0; i < count; i++) {
		uint32_t sign = (halves[i] & 0x8000U) << 16;
		int32_t rest = halves[i] & 0x7fff;
		uint32_t rebias = rest < 0x7c00 ? 112U << 23 : 224U << 23;
		float normal = from_bits(((uint32_t)rest << 13) + rebias);
		float size = rest < 0x400 ? (float)rest * 0x1p-24F : normal;

		out[i] = from_bits(to_bits(size) | sign);
	}
}

VECTORIZED void vector_from_bfloat16(const void *in, size_t count, float *out)
{
	const unaligned16 *halves = in;

#pragma omp simd
	for (size_t i = 0; i < count; i++)
		out[i] = from_bits((uint32_t)halves[i] << 16);
}

VECTORIZED void vector_to_bfloat16(const float *in, size_t count, void *out)
{
	uint16_t *halves = out;

#pragma omp simd
	for (size_t i = 0; i < count; i++) {
		uint32_t bits = to_bits(in[i]);

		/* To the nearest, and a tie to the even. */
		halves[i] =
			(uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
	}
}

VECTORIZED float vector_dot(const float *a, const float *b, size_t count)
{
	float sum = 0;

#pragma omp simd reduction(+ : sum)
	for (size_t i = 0; i < count; i++)
		sum += a[i] * b[i];
	return sum;
}

VECTORIZED void vector_add(float *row, const float *addend, size_t count)
{
#pragma omp simd
	for (size_t i = 0; i < count; i++)
		row[i] += addend[i];
}

/*
 * e^x for x <= 0, to about 3 parts in a million. It stops at e^-60, since
 * products with anything smaller turn subnormal, which is slow.
 */
INLINE float exp_negative(float x)
{
	/* Adding this rounds to a whole number, held in the low bits. */
	const float rounder = 0x1.8p23F;
	float power = (x < -60 ? -60 : x) * (float)M_LOG2E;
	float whole = power + rounder;
	float r = (power - (whole - rounder)) * (float)M_LN2;
	float series =
		1 +
		r * (1 + r * (1.F / 2 + r * (1.F / 6 + r * (1.F / 24 +
							    r * (1.F / 120)))));

	return from_bits(to_bits(series) + (to_bits(whole) << 23));
}

/*
 * x times the normal distribution's share below x. The 16th root of its tail
 * is smooth, and this minimax fit on [0, 6] leaves an error under 1e-6.
 */
VECTORIZED void vector_gelu(float *row, size_t count)
{
	static const float fit[] = {-4.55212014e-5F, 6.92242866e-4F,
				    -1.39626080e-3F, -1.77671379e-2F,
				    -4.77798542e-2F, 9.57605692e-1F};

#pragma omp simd
	for (size_t i = 0; i < count; i++) {
		float x = row[i], size = fabsf(x) < 6 ? fabsf(x) : 6;
		float tail = fit[0];

#pragma GCC unroll 5
		for (size_t k = 1; k < COUNT(fit); k++)
			tail = tail * size + fit[k];
		tail *= tail;
		tail *= tail;
		tail *= tail;
		row[i] = larger(x, 0) - size * tail * tail;
	}
}

VECTORIZED void vector_softmax(float *row, size_t count)
{
	float top = row[0], sum = 0;

	/* Whole vectors leave no slow tail. */
	while (count % LANES)
		row[count++] = -FLT_MAX;

#pragma omp simd reduction(max : top)
	for (size_t i = 0; i < count; i++)
		top = larger(top, row[i]);
#pragma omp simd reduction(+ : sum)
	for (size_t i = 0; i < count; i++) {
		row[i] = exp_negative(row[i] - top);
		sum += row[i];
	}

	float share = 1 / sum;

#pragma omp simd
	for (size_t i = 0; i < count; i++)
		row[i] *= share;
}

VECTORIZED void vector_normalize(float *row, size_t count,
				 const struct layer_norm *norm)
{
	const float *gain = norm->gain, *bias = norm->bias;
	float sum = 0, squares = 0;

#pragma omp simd reduction(+ : sum)
	for (size_t i = 0; i < count; i++)
		sum += row[i];

	float mean = sum / (float)count;

#pragma omp simd reduction(+ : squares)
	for (size_t i = 0; i < count; i++)
		squares += (row[i] - mean) * (row[i] - mean);

	float scale = 1 / sqrtf(squares / (float)count + norm->epsilon);

#pragma omp simd
	for (size_t i = 0; i < count; i++)
		row[i] = (row[i] - mean) * scale * gain[i] + bias[i];
}
