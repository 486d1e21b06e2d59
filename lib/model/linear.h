/* A fully connected layer at some precision, between rows of floats. */
#ifndef CITE_MODEL_LINEAR_H
#define CITE_MODEL_LINEAR_H

#include "model/matmul.h"

struct linear {
	enum precision precision;
	size_t inputs, outputs;
	struct matmul *matmul;
	void *weights;
	float *bias;

	/* For int8. An input is taken as (x - centre) * gain. */
	float *centre, *gain;
	float *unit;	 /* of each output's weights */
	int32_t *excess; /* what making the inputs unsigned adds to a sum */
};

/* Running sums over the rows that a layer is given, for each input. */
struct moments {
	size_t rows;
	float *sums, *squares;
};

/*
 * Fills in what `linear` points to, but for `bias`, which holds the model's
 * own and may be adjusted. `weights` has a row for each output, and is spoilt.
 * `typical` is needed for int8 only.
 */
void linear_pack(const struct linear *linear, float *weights,
		 const struct moments *typical);

/* The bytes of scratch space that linear_apply() needs. */
size_t linear_scratch_size(size_t inputs);

/* Both `in` and `out` have room for a whole last ROW_GROUP. */
void linear_apply(const struct linear *linear, const float *in, size_t rows,
		  float *out, void *scratch);

#endif
