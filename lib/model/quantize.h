/* Rows of floats as small integers, with little loss. */
#ifndef CITE_MODEL_QUANTIZE_H
#define CITE_MODEL_QUANTIZE_H

#include <stddef.h>
#include <stdint.h>

/* A row is a whole number of blocks. */
#define QUANTIZED_BLOCK ((size_t)64)

struct integer_range {
	int largest; /* size of any integer */
	int offset;  /* added to each, to make it unsigned */
	/*
	 * A block has two halves: places 0 and 1 of every four, and 2 and 3.
	 * This bounds the Euclidean length of each, and so its dot products.
	 */
	float longest;
};

/* What a kernel multiplies without overflow. */
struct integer_ranges {
	struct integer_range inputs, weights;
};

/*
 * Writes (in - centre) * gain, turned by a fixed rotation that spreads each
 * value over all places. Dot products stay as they were, times `count`, but the
 * few huge values that a transformer makes no longer set the scale for the
 * rest. `count` is a multiple of QUANTIZED_BLOCK, and `out` may be `in`.
 */
void quantize_rotate(const float *in, const float *centre, const float *gain,
		     size_t count, float *out);

/* Fits a row into `range`, and returns what 1 stands for. */
float quantize_round(const float *row, size_t count,
		     const struct integer_range *range, uint8_t *out);

#endif
