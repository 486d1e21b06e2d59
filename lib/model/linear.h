/* A fully connected layer at some precision, between rows of floats. */
#ifndef CITE_MODEL_LINEAR_H
#define CITE_MODEL_LINEAR_H

#include "model/config.h"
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

/* What goes into a product and comes out, for up to MAX_TOKENS rows. */
struct workspace {
	void *in;
	float *out, *rotated;
	const struct integer_range *range;
	float units[MAX_TOKENS];
};

/* For layers with up to `width` inputs and outputs. */
void workspace_init(struct workspace *space, size_t width);
void workspace_release(struct workspace *space);

/*
 * Feed each row, multiply once, and take each result once: they lie side by
 * side in `out`. A result may be fed to the next layer at once, while it is in
 * the processor's cache.
 */
void linear_feed(const struct linear *linear, struct workspace *space,
		 size_t row, const float *values);
void linear_multiply(const struct linear *linear, struct workspace *space,
		     size_t rows);
float *linear_result(const struct linear *linear, struct workspace *space,
		     size_t row);

#endif
