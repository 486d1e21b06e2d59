#include "model/avx2.h"

#include "model/matmul.h"
#include "model/quantize.h"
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
	for (size_t output = 0; output < PANEL; output++) {
		int sums[2] = {0};

		for (size_t step = 0; step < STEPS; step++) {
			const int8_t *quad =
				weights + output * inputs + step * QUAD;

			memcpy(tile->steps[step][output], quad, QUAD);
			sums[0] += quad[0] + quad[1];
			sums[1] += quad[2] + quad[3];
		}
		tile->start[output][0] = (uint16_t)(-QUANTIZED_MAX * sums[0]);
		tile->start[output][1] = (uint16_t)(-QUANTIZED_MAX * sums[1]);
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

#define AVX2 __attribute__((target("avx2")))

AVX2 INLINE __m256i load(const void *at)
{
	return _mm256_loadu_si256(at);
}

AVX2 INLINE void multiply_tile(const uint8_t *in, size_t inputs,
			       const struct tile *tile,
			       __m256i totals[ROW_GROUP][2])
{
	__m256i sums[ROW_GROUP][2];

#pragma GCC unroll 16
	for (size_t row = 0; row < ROW_GROUP; row++) {
		sums[row][0] = load(tile->start[0]);
		sums[row][1] = load(tile->start[PANEL / 2]);
	}
#pragma GCC unroll 16
	for (size_t step = 0; step < STEPS; step++) {
		__m256i left = load(tile->steps[step][0]);
		__m256i right = load(tile->steps[step][PANEL / 2]);

#pragma GCC unroll 16
		for (size_t row = 0; row < ROW_GROUP; row++) {
			int32_t quad;

			memcpy(&quad, in + row * inputs + step * QUAD, QUAD);

			__m256i spread = _mm256_set1_epi32(quad);

			sums[row][0] = _mm256_add_epi16(
				sums[row][0],
				_mm256_maddubs_epi16(spread, left));
			sums[row][1] = _mm256_add_epi16(
				sums[row][1],
				_mm256_maddubs_epi16(spread, right));
			/* Or the compiler reorders the sums, and spills them.
			 */
			__asm__ volatile(""
					 : "+x"(sums[row][0]),
					   "+x"(sums[row][1]));
		}
	}
#pragma GCC unroll 16
	for (size_t row = 0; row < ROW_GROUP; row++)
#pragma GCC unroll 16
		for (size_t half = 0; half < 2; half++)
			totals[row][half] = _mm256_add_epi32(
				totals[row][half],
				_mm256_madd_epi16(sums[row][half],
						  _mm256_set1_epi16(1)));
}

AVX2 void avx2_multiply(const uint8_t *in, size_t rows, size_t inputs,
			size_t outputs, const void *packed, int32_t *out)
{
	size_t blocks = inputs / QUANTIZED_BLOCK;
	const struct tile *panel = packed;

	for (size_t output = 0; output < outputs;
	     output += PANEL, panel += blocks) {
		/* The next panel comes from main memory meanwhile. */
		const char *ahead = (const char *)(panel + blocks);

		for (size_t first = 0; first < rows; first += ROW_GROUP) {
			__m256i totals[ROW_GROUP][2] = {0};

			for (size_t block = 0; block < blocks; block++) {
				__builtin_prefetch(ahead, 0, 2);
				ahead += ALIGNMENT;
				multiply_tile(in + first * inputs +
						      block * QUANTIZED_BLOCK,
					      inputs, panel + block, totals);
			}
			for (size_t row = 0; row < ROW_GROUP; row++)
				memcpy(out + (first + row) * outputs + output,
				       totals[row], sizeof(totals[row]));
		}
	}
}
#endif
