/* Checks int8 products against plain sums, on rows chosen to overflow them. */
#include <stdio.h>

#include "core/mem.h"
#include "model/matmul.h"

#define INPUTS ((size_t)192)
#define ROWS ((size_t)64)
#define ROOM (ROWS + ROW_GROUP)

/* Flat rows, rows with one busy half of a block, spikes and noise. */
static float value_at(size_t row, size_t i)
{
	float noise = (float)drand48() - 0.5F, sign = row & 4 ? -1 : 1;

	switch (row % 4) {
	case 0:
		return sign;
	case 1:
		return i < QUANTIZED_BLOCK && i % 4 < 2 ? sign : noise / 50;
	case 2:
		return i < 2 ? sign : 0;
	default:
		return noise;
	}
}

int main(void)
{
	static uint8_t in[ROOM][INPUTS];
	static int8_t weights[ROWS][INPUTS];
	static int32_t out[ROOM][ROWS];
	struct matmul *matmul = matmul_new(PRECISION_INT8, INPUTS, ROWS);
	void *packed = xcalloc(matmul_packed_size(matmul), 1);
	struct integer_ranges ranges = *matmul_ranges();
	int checked = 0, wrong = 0, largest = 0;

	/* Each row meets itself, for the largest sums. The first is 0. */
	for (size_t row = 0; row < ROWS; row++) {
		float values[INPUTS] = {0};

		for (size_t i = 0; row && i < INPUTS; i++)
			values[i] = value_at(row, i);
		quantize_round(values, INPUTS, &ranges.inputs, in[row]);
		quantize_round(values, INPUTS, &ranges.weights,
			       (uint8_t *)weights[row]);
	}
	matmul_pack(matmul, weights, packed);
	for (size_t rows = 1; rows <= ROWS; rows += 7) {
		memset(out, 0x55, sizeof(out));
		matmul_run(matmul, in, rows, packed, out);
		for (size_t cell = 0; cell < rows * ROWS; cell++, checked++) {
			size_t row = cell / ROWS, column = cell % ROWS;
			int sum = 0;

			for (size_t i = 0; i < INPUTS; i++)
				sum += (in[row][i] - in[0][i]) *
				       weights[column][i];
			wrong += sum != out[row][column] - out[0][column];
			largest = MAX(largest, sum);
		}
	}
	printf("{\"checked\":%d,\"wrong\":%d,\"largest\":%d}\n", checked, wrong,
	       largest);
	matmul_free(matmul);
	free(packed);
	return 0;
}
