/*
 * Products of rows with a matrix of weights, on oneDNN. Each runs on the
 * calling thread alone, so that its sums have one order.
 *
 *	precision	rows		weights		results
 *	float32		float		float		float
 *	bfloat16	bfloat16	bfloat16	float
 *	int8		uint8_t		int8_t		int32_t
 *
 * An int8 result may lack a constant of its column: see what zeroes give.
 */
#ifndef CITE_MODEL_MATMUL_H
#define CITE_MODEL_MATMUL_H

#include "core/buf.h"
#include "model/precision.h"
#include "model/quantize.h"

/* Rows are multiplied in groups, so buffers need room for a whole last one. */
#define ROW_GROUP ((size_t)6)

struct matmul;

/* `wanted` where this processor has fast code for it, or else float32. */
enum precision matmul_choose(enum precision wanted);

/* Within these, int8 sums are exact on this processor. */
const struct integer_ranges *matmul_ranges(void);

/* Adds a name for the code in use, on which the packed layout depends. */
void matmul_describe(struct buf *out);

/* Serves all weights of one shape. `precision` is one that was chosen. */
struct matmul *matmul_new(enum precision precision, size_t inputs,
			  size_t outputs);
void matmul_free(struct matmul *matmul);

size_t matmul_packed_size(const struct matmul *matmul);

/* `weights` has a row for each output. */
void matmul_pack(const struct matmul *matmul, const void *weights,
		 void *packed);

/* `rows` is at most MAX_TOKENS. Any thread. */
void matmul_run(struct matmul *matmul, const void *in, size_t rows,
		const void *packed, void *out);

/* Floats in rows that begin `stride` apart. */
struct matrix {
	float *at;
	size_t stride;
};

/* `left` is `rows` by `depth`, and `right` is `depth` by `columns`. */
struct product {
	struct matrix left, right, out;
	size_t rows, depth, columns;
	bool is_transposed; /* `right` lies the other way round */
	bool adds;	    /* to what `out` holds */
};

/* For matrices that change from call to call. */
void matmul_plain(const struct product *product);

#endif
