#ifndef CITE_MODEL_PRECISION_H
#define CITE_MODEL_PRECISION_H

/* Of the products with the model's weights. All else is float32. */
enum precision {
	PRECISION_AUTO, /* the fastest here that keeps the answers */
	PRECISION_FLOAT32,
	PRECISION_BFLOAT16,
	PRECISION_INT8,
};

#endif
