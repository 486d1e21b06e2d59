#include "model/attention.h"

#include <math.h>

#include "model/simd.h"
#include "model/vector.h"

#define DISTANCES (2 * MAX_TOKENS + 16)
#define TABLE_SIZE (HEAD_SIZE * DISTANCES)
#define BAND_ROWS ((size_t)32)
#define SQUARE (MAX_TOKENS * MAX_TOKENS)

size_t attention_table_size(const struct config *config)
{
	return 2 * config->heads * TABLE_SIZE;
}

size_t attention_scratch_size(void)
{
	return 4 * SQUARE;
}

/* Near distances have a bucket each; far ones share, logarithmically. */
static size_t bucket_of(const struct config *config, long distance)
{
	long buckets = (long)config->buckets, near = buckets / 2;
	long steps = labs(distance);

	if (steps > near)
		steps = near +
			lrintf(ceilf(logf((float)steps / (float)near) /
				     logf((float)(config->max_distance - 1) /
					  (float)near) *
				     (float)(near - 1)));
	steps = buckets + (distance < 0 ? -steps : steps);
	return (size_t)MIN(MAX(steps, 0), 2 * buckets - 1);
}

void attention_tabulate(const struct config *config, const float *projected,
			float *tables)
{
	size_t hidden = config->hidden;

	for (size_t column = 0; column < DISTANCES; column++) {
		long ahead = (long)column - (long)MAX_TOKENS;
		const float *key = projected +
				   bucket_of(config, -ahead) * 3 * hidden +
				   hidden;
		const float *query =
			projected + bucket_of(config, ahead) * 3 * hidden;

		for (size_t i = 0; i < hidden; i++) {
			tables[i * DISTANCES + column] = key[i];
			tables[(hidden + i) * DISTANCES + column] = query[i];
		}
	}
}

static void add_band(struct matrix a, const float *table, size_t rows,
		     size_t columns, float *out, size_t rs, size_t cs,
		     float *band)
{
	for (size_t first = 0; first < rows; first += BAND_ROWS) {
		size_t n = MIN(BAND_ROWS, rows - first),
		       width = columns + n - 1;

		matmul_plain((struct matrix){a.at + first * a.stride, a.stride},
			     (struct matrix){(float *)table + MAX_TOKENS -
						     (first + n - 1),
					     DISTANCES},
			     (struct matrix){band, width}, n, HEAD_SIZE, width);
		for (size_t i = 0; i < n; i++)
			if (cs == 1)
				vector_add(out + (first + i) * rs,
					   band + i * width + n - 1 - i,
					   columns);
			else
				for (size_t j = 0; j < columns; j++)
					out[(first + i) * rs + j * cs] +=
						band[i * width + n - 1 - i + j];
	}
}

void attention_apply(const struct config *config, const float *tables,
		     const float *projected, size_t tokens, size_t askers,
		     float *out, float *scratch)
{
	size_t hidden = config->hidden;
	struct matrix scores = {scratch, tokens},
		      keys = {scratch + SQUARE, tokens};

	for (size_t head = 0; head < config->heads; head++) {
		struct matrix query = {(float *)projected + head * HEAD_SIZE,
				       3 * hidden};
		struct matrix key = {query.at + hidden, query.stride};
		struct matrix value = {key.at + hidden, query.stride};

		for (size_t j = 0; j < tokens; j++)
			for (size_t i = 0; i < HEAD_SIZE; i++)
				keys.at[i * tokens + j] =
					key.at[j * key.stride + i];
		matmul_plain(query, keys, scores, askers, HEAD_SIZE, tokens);
		add_band(query, tables + head * TABLE_SIZE, askers, tokens,
			 scores.at, tokens, 1, scratch + 2 * SQUARE);
		add_band(key, tables + (config->heads + head) * TABLE_SIZE,
			 tokens, askers, scores.at, 1, tokens,
			 scratch + 2 * SQUARE);
		for (size_t i = 0; i < askers; i++)
			vector_softmax(scores.at + i * tokens, tokens);
		matmul_plain(scores, value,
			     (struct matrix){out + head * HEAD_SIZE, hidden},
			     askers, tokens, HEAD_SIZE);
	}
}
