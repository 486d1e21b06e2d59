/* Arithmetic on rows of floats. */
#ifndef CITE_MODEL_VECTOR_H
#define CITE_MODEL_VECTOR_H

#include <stddef.h>

/* Aligned and not cleared, for the caller to free. */
void *vector_allocate(size_t bytes) __attribute__((returns_nonnull));

/* `in` may lie at any address. */
void vector_from_float16(const void *in, size_t count, float *out);
void vector_from_bfloat16(const void *in, size_t count, float *out);
void vector_to_bfloat16(const float *in, size_t count, void *out);

float vector_dot(const float *a, const float *b, size_t count);
void vector_add(float *row, const float *addend, size_t count);
void vector_gelu(float *row, size_t count);

/* Overwrites what follows the row, up to a multiple of LANES. */
void vector_softmax(float *row, size_t count);

struct layer_norm {
	float *gain, *bias;
	float epsilon;
};

void vector_normalize(float *row, size_t count, const struct layer_norm *norm);

#endif
