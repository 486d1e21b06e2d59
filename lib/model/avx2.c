#include "model/avx2.h"

#include "model/matmul.h"
#include "model/simd.h"

/* A vector holds four weights for each of eight outputs. */
#define QUAD ((size_t)4)
#define STEPS (QUANTIZED_BLOCK / QUAD)
#define PANEL ((size_t)16)

/* The weights of one block of inputs, for one panel of outputs. */
struct tile {
	/* Sums begin here, to cancel the inputs' offset modulo 2^16. */
	uint16_t start[PANEL][2];
	int8_t steps[STEPS][PANEL][QUAD];
};

size_t avx2_packed_size(size_t inputs, size_t outputs)
{
	return inputs / QUANTIZED_BLOCK * (outputs / PANEL) *
	       sizeof(struct tile);
}

static void pack_tile(const int8_t *weights, size_t inputs, struct tile *tile)
{
	int offset = avx2_ranges.inputs.offset;

	for (size_t output = 0; output < PANEL; output++) {
		int sums[2] = {0};

		for (size_t step = 0; step < STEPS; step++) {
			const int8_t *quad =
				weights + output * inputs + step * QUAD;

			memcpy(tile->steps[step][output], quad, QUAD);
			sums[0] += quad[0] + quad[1];
			sums[1] += quad[2] + quad[3];
		}
		tile->start[output][0] = (uint16_t)(-offset * sums[0]);
		tile->start[output][1] = (uint16_t)(-offset * sums[1]);
	}
}

void avx2_pack(const int8_t *weights, size_t inputs, size_t outputs,
	       void *packed)
{
	struct tile *tile = packed;

	for (size_t output = 0; output < outputs; output += PANEL)
		for (size_t input = 0; input < inputs; input += QUANTIZED_BLOCK)
			pack_tile(weights + output * inputs + input, inputs,
				  tile++);
}

#ifdef __x86_64__
#include <immintrin.h>

/* Checking each load would make every test of the model four times as slow. */
#define AVX2                                                                   \
	__attribute__((target("avx2"), no_sanitize("address", "undefined")))

AVX2 INLINE __m256i load(const void *at)
{
	return _mm256_loadu_si256(at);
}

AVX2 INLINE __m256i spread(const uint8_t *bytes)
{
	int32_t quad;

	memcpy(&quad, bytes, sizeof(quad));
	return _mm256_set1_epi32(quad);
}

/*
 * The empty statements hold the order. Without them the compiler puts additions
 * off until it runs out of registers, or sends them to the multipliers' ports.
 */
AVX2 INLINE void add_products(__m256i sums[2], __m256i quad, __m256i left,
			      __m256i right)
{
	left = _mm256_maddubs_epi16(quad, left);
	right = _mm256_maddubs_epi16(quad, right);
	__asm__ volatile("" : "+x"(left), "+x"(right));
	left = _mm256_add_epi16(sums[0], left);
	right = _mm256_add_epi16(sums[1], right);
	__asm__ volatile("" : "+x"(left), "+x"(right));
	sums[0] = left;
	sums[1] = right;
}

AVX2 INLINE void add_halves(__m256i *total, __m256i sum)
{
	*total = _mm256_add_epi32(*total,
				  _mm256_madd_epi16(sum, _mm256_set1_epi16(1)));
}

/* `rows` is a constant, so that every sum has a register. */
AVX2 INLINE void multiply_tile(const uint8_t *in, size_t rows, size_t inputs,
			       const struct tile *tile, __m256i totals[][2])
{
	__m256i sums[ROW_GROUP][2];

#pragma GCC unroll 6
	for (size_t row = 0; row < rows; row++) {
		sums[row][0] = load(tile->start[0]);
		sums[row][1] = load(tile->start[PANEL / 2]);
	}
#pragma GCC unroll 16
	for (size_t step = 0; step < STEPS; step++) {
		__m256i left = load(tile->steps[step][0]);
		__m256i right = load(tile->steps[step][PANEL / 2]);

#pragma GCC unroll 6
		for (size_t row = 0; row < rows; row++)
			add_products(sums[row],
				     spread(in + row * inputs + step * QUAD),
				     left, right);
	}
#pragma GCC unroll 6
	for (size_t row = 0; row < rows; row++) {
		add_halves(&totals[row][0], sums[row][0]);
		add_halves(&totals[row][1], sums[row][1]);
	}
}

/* One panel's share of a product, from some row on. */
struct strip {
	const uint8_t *in;
	size_t inputs, outputs;
	const struct tile *tiles, *end;
	int32_t *out;
	const char *ahead; /* the next panel, fetched from memory meanwhile */
};

AVX2 INLINE void multiply_rows(struct strip *strip, size_t rows)
{
	const uint8_t *in = strip->in;
	__m256i totals[ROW_GROUP][2];

#pragma GCC unroll 6
	for (size_t row = 0; row < rows; row++)
		totals[row][0] = totals[row][1] = _mm256_setzero_si256();
	for (const struct tile *tile = strip->tiles; tile < strip->end;
	     tile++) {
		__builtin_prefetch(strip->ahead, 0, 2);
		strip->ahead += ALIGNMENT;
		multiply_tile(in, rows, strip->inputs, tile, totals);
		in += QUANTIZED_BLOCK;
	}
#pragma GCC unroll 6
	for (size_t row = 0; row < rows; row++) {
		_mm256_storeu_si256((__m256i *)strip->out, totals[row][0]);
		_mm256_storeu_si256((__m256i *)strip->out + 1, totals[row][1]);
		strip->out += strip->outputs;
	}
	strip->in += rows * strip->inputs;
}

AVX2 void avx2_multiply(const uint8_t *in, size_t rows, size_t inputs,
			size_t outputs, const void *packed, int32_t *out)
{
	const struct tile *tiles = packed;

	for (size_t output = 0; output < outputs; output += PANEL) {
		const struct tile *end = tiles + inputs / QUANTIZED_BLOCK;
		struct strip strip = {
			.in = in,
			.inputs = inputs,
			.outputs = outputs,
			.tiles = tiles,
			.end = end,
			.ahead = (const char *)end,
		};
		size_t row = 0;

		strip.out = out + output;
		for (; row + ROW_GROUP - 1 <= rows; row += ROW_GROUP)
			multiply_rows(&strip, ROW_GROUP);
		for (; row < rows; row += 2)
			multiply_rows(&strip, 2);
		tiles = end;
	}
}
#endif
