/*
 * int8 products for x86 processors that lack VNNI.
 *
 * There a general kernel, such as oneDNN's, must widen every two products to
 * 32 bits, which takes a second multiplication. The bounds in quantize.h let
 * this one add up a whole block in 16 bits, exactly, and so run much faster.
 */
#ifndef CITE_MODEL_AVX2_H
#define CITE_MODEL_AVX2_H

#include <stddef.h>
#include <stdint.h>

/* Both sizes are multiples of QUANTIZED_BLOCK. */
size_t avx2_packed_size(size_t inputs, size_t outputs);
void avx2_pack(const int8_t *weights, size_t inputs, size_t outputs,
	       void *packed);

/*
 * `in` holds integers plus QUANTIZED_MAX, which the sums leave out again.
 * Both it and `out` have room for an even number of rows.
 */
void avx2_multiply(const uint8_t *in, size_t rows, size_t inputs,
		   size_t outputs, const void *packed, int32_t *out);

#endif
