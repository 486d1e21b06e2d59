/* Rows of floats as small integers, with little loss. */
#ifndef CITE_MODEL_QUANTIZE_H
#define CITE_MODEL_QUANTIZE_H

#include <stddef.h>
#include <stdint.h>

/*
 * No integer is larger than this. Without VNNI, x86 adds each two products of
 * an unsigned and a signed byte in 16 bits, and 2 * (90 + 90) * 90 fits.
 */
#define QUANTIZED_MAX 90

/*
 * Within each block of a row, the integers at places 0 and 1 of every four
 * have at most this Euclidean length, as have those at 2 and 3. So the dot
 * product of two such halves is at most 181 * 181, and fits 16 bits too.
 */
#define QUANTIZED_BLOCK ((size_t)64)
#define QUANTIZED_LENGTH 181

/*
 * Writes (in - centre) * gain, turned by a fixed rotation that spreads each
 * value over all places. Dot products stay as they were, times `count`, but the
 * few huge values that a transformer makes no longer set the scale for the
 * rest. `count` is a multiple of QUANTIZED_BLOCK, and `out` may be `in`.
 */
void quantize_rotate(const float *in, const float *centre, const float *gain,
		     size_t count, float *out);

/* Writes each integer plus `offset`, and returns what 1 stands for. */
float quantize_round(const float *row, size_t count, int offset, uint8_t *out);

#endif
