/* Tensors in the safetensors format, read where they lie. */
#ifndef CITE_MODEL_TENSORS_H
#define CITE_MODEL_TENSORS_H

#include "core/buf.h"

struct tensors {
	struct str header, data;
};

/* A matrix in rows. A vector is one row. */
struct tensor {
	const char *data;
	size_t rows, columns;
	const struct tensor_type *type;
};

/* Borrows `file`. Both of these add the reason for a failure to `error`. */
bool tensors_parse(struct tensors *tensors, struct str file, struct buf *error);

/* Fails unless the tensor has this shape, and is F32, F16 or BF16. */
bool tensors_find(const struct tensors *tensors, const char *name, size_t rows,
		  size_t columns, struct tensor *tensor, struct buf *error);

void tensor_read_row(const struct tensor *tensor, size_t row, float *out);

#endif
