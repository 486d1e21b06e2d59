/*
 * int8 products for x86 processors that lack VNNI.
 *
 * There a general kernel, such as oneDNN's, must widen every two products to
 * 32 bits, which takes a second multiplication. Narrower integers let this
 * one add up a whole block in 16 bits, exactly, and so run half as fast again.
 */
#ifndef CITE_MODEL_AVX2_H
#define CITE_MODEL_AVX2_H

#include "model/quantize.h"

/*
 * Two products of an unsigned and a signed byte must fit 16 bits, as
 * 2 * 180 * 90 does; so must the dot product of two halves of blocks, 181 *
 * 181.
 */
static const struct integer_ranges avx2_ranges = {{90, 90, 181}, {90, 0, 181}};

/* Both sizes are multiples of QUANTIZED_BLOCK. */
size_t avx2_packed_size(size_t inputs, size_t outputs);
void avx2_pack(const int8_t *weights, size_t inputs, size_t outputs,
	       void *packed);

/*
 * The sums leave out the offset of the inputs.
 * Both it and `out` have room for an even number of rows.
 */
void avx2_multiply(const uint8_t *in, size_t rows, size_t inputs,
		   size_t outputs, const void *packed, int32_t *out);

#endif
