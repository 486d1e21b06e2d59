#include "model/quantize.h"

#include <math.h>

#include "model/simd.h"

/* Rounding moves 32 values by at most half the root of 32. */
#define ROUNDING_LENGTH 2.84F

/* Hadamard's transform of each eight. */
INLINE void mix_lanes(float8 *at)
{
	float8 v = *at;

	v = (float8){v[1], v[0], v[3], v[2], v[5], v[4], v[7], v[6]} +
	    v * (float8){1, -1, 1, -1, 1, -1, 1, -1};
	v = (float8){v[2], v[3], v[0], v[1], v[6], v[7], v[4], v[5]} +
	    v * (float8){1, 1, -1, -1, 1, 1, -1, -1};
	*at = (float8){v[4], v[5], v[6], v[7], v[0], v[1], v[2], v[3]} +
	      v * (float8){1, 1, 1, 1, -1, -1, -1, -1};
}

INLINE void mix_four(float8 *v, size_t stride)
{
	float8 a = v[0] + v[stride], b = v[0] - v[stride];
	float8 c = v[2 * stride] + v[3 * stride];
	float8 d = v[2 * stride] - v[3 * stride];

	v[0] = a + c;
	v[stride] = b + d;
	v[2 * stride] = a - c;
	v[3 * stride] = b - d;
}

/* A reflection, for the sizes that Hadamard's transform does not have. */
INLINE void mix_any(float8 *v, size_t stride, size_t count)
{
	float root = sqrtf((float)count);
	float8 sum = {0};

	for (size_t i = 0; i < count; i++)
		sum += v[i * stride];
	for (size_t i = 0; i < count; i++)
		v[i * stride] = v[i * stride] * root - sum * (2 / root);
}

INLINE void mix_two(float8 *v, size_t stride)
{
	float8 a = v[0], b = v[stride];

	v[0] = a + b;
	v[stride] = a - b;
}

VECTORIZED void quantize_rotate(const float *in, const float *centre,
				const float *gain, size_t count, float *out)
{
	const float8 *x = (const float8 *)in, *shift = (const float8 *)centre;
	const float8 *scale = (const float8 *)gain;
	float8 *v = (float8 *)out;
	size_t vectors = count / 8, stride = 4;

	for (size_t start = 0; start < vectors; start += 4) {
#pragma GCC unroll 4
		for (size_t i = 0; i < 4; i++) {
			size_t at = start + i;

			v[at] = (x[at] - shift[at]) * scale[at];
			mix_lanes(v + at);
		}
		mix_four(v + start, 1);
	}
	for (; vectors % (4 * stride) == 0; stride *= 4)
		for (size_t start = 0; start < vectors; start += 4 * stride)
			for (size_t i = start; i < start + stride; i++)
				mix_four(v + i, stride);
	for (; vectors % (2 * stride) == 0; stride *= 2)
		for (size_t start = 0; start < vectors; start += 2 * stride)
			for (size_t i = start; i < start + stride; i++)
				mix_two(v + i, stride);
	for (size_t i = 0; stride < vectors && i < stride; i++)
		mix_any(v + i, stride, vectors / stride);
}

/* The greatest squared length of a block's half. */
INLINE float longest_half(const float *row, size_t count)
{
	float longest[2] = {0};

	for (size_t start = 0; start < count; start += QUANTIZED_BLOCK) {
		const float8 *v = (const float8 *)(row + start);
		float8 s = {0};

#pragma GCC unroll 8
		for (size_t i = 0; i < QUANTIZED_BLOCK / 8; i++)
			s += v[i] * v[i];
		s += (float8){s[4], s[5], s[6], s[7], s[0], s[1], s[2], s[3]};
		s += (float8){s[1], s[0], s[3], s[2], s[5], s[4], s[7], s[6]};
		longest[0] = larger(longest[0], s[0]);
		longest[1] = larger(longest[1], s[2]);
	}
	return larger(longest[0], longest[1]);
}

INLINE float largest_size(const float *row, size_t count)
{
	/* Four at a time, since each step must wait for the last. */
	size_t quarter = count / 4;
	float largest = 0;

#pragma omp simd reduction(max : largest)
	for (size_t i = 0; i < quarter; i++)
		largest = larger(
			largest,
			larger(larger(fabsf(row[i]), fabsf(row[i + quarter])),
			       larger(fabsf(row[i + 2 * quarter]),
				      fabsf(row[i + 3 * quarter]))));
	return largest;
}

VECTORIZED float quantize_round(const float *row, size_t count,
				const struct integer_range *range, uint8_t *out)
{
	float unit = larger(largest_size(row, count) / (float)range->largest,
			    sqrtf(longest_half(row, count)) /
				    (range->longest - ROUNDING_LENGTH));
	float scale = unit > 1e-20F ? 1 / unit : 0;
	int offset = range->offset;

	/* Conversion rounds towards 0, so all is first made positive. */
#pragma omp simd
	for (size_t i = 0; i < count; i++)
		out[i] = (uint8_t)((int)(row[i] * scale + 256.5F) + offset);
	return unit;
}
