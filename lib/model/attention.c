#include "model/attention.h"

#include <math.h>

#include "model/simd.h"
#include "model/vector.h"

/*
 * A table has a row for each dimension and a column for each distance, so that
 * the distances from one token to all others are a run of columns.
 */
#define DISTANCES (2 * MAX_TOKENS + LANES)
#define TABLE_SIZE (HEAD_SIZE * DISTANCES)

/* So many tokens at a time are multiplied with the distances they need. */
#define BAND_ROWS ((size_t)24)

/* A band spills this far to each side of the scores. */
#define MARGIN ((size_t)32)
#define SCORES_SIZE ((MAX_TOKENS + 1) * (MAX_TOKENS + 2 * MARGIN + LANES))

size_t attention_table_size(const struct config *config)
{
	return 2 * config->heads * TABLE_SIZE;
}

size_t attention_scratch_size(void)
{
	return 2 * SCORES_SIZE;
}

/* Near distances have a bucket each; far ones share, logarithmically. */
static size_t bucket_of(const struct config *config, long distance)
{
	long buckets = (long)config->buckets, near = buckets / 2;
	long steps = labs(distance);

	if (steps > near) {
		float farthest = (float)(config->max_distance - 1);
		float share = logf((float)steps / (float)near) /
			      logf(farthest / (float)near);

		steps = near + (long)ceilf(share * (float)(near - 1));
	}
	steps = buckets + (distance < 0 ? -steps : steps);
	return (size_t)MIN(MAX(steps, 0), 2 * buckets - 1);
}

void attention_tabulate(const struct config *config, const float *projected,
			float *tables)
{
	size_t hidden = config->hidden, stride = 3 * hidden;
	float *by_key = tables, *by_query = tables + hidden * DISTANCES;

	for (size_t column = 0; column < DISTANCES; column++) {
		long ahead = (long)column - (long)MAX_TOKENS;
		const float *key =
			projected + bucket_of(config, -ahead) * stride + hidden;
		const float *query =
			projected + bucket_of(config, ahead) * stride;

		for (size_t i = 0; i < hidden; i++) {
			by_key[i * DISTANCES + column] = key[i];
			by_query[i * DISTANCES + column] = query[i];
		}
	}
}

/*
 * out[i][j] = tokens[i] times the column for j - i. Each row needs the same
 * columns as the one above, moved by one; writing the product with a stride
 * that is one too long moves them into place.
 */
static void score_distances(struct matrix tokens, const float *table,
			    struct matrix out, size_t rows, size_t columns)
{
	for (size_t first = 0; first < rows; first += BAND_ROWS) {
		size_t count = MIN(BAND_ROWS, rows - first), spill = count - 1;

		matmul_plain(&(struct product){
			.left = {tokens.at + first * tokens.stride,
				 tokens.stride},
			.right = {(float *)table + MAX_TOKENS - first - spill,
				  DISTANCES},
			.out = {out.at + first * out.stride - spill,
				out.stride + 1},
			.rows = count,
			.depth = HEAD_SIZE,
			.columns = round_up(columns + spill, 8),
		});
	}
}

INLINE void interleave(float4 *a, float4 *b)
{
	float4 x = *a, y = *b;

	*a = (float4){x[0], y[0], x[1], y[1]};
	*b = (float4){x[2], y[2], x[3], y[3]};
}

/* Adds the transpose of four rows of four. */
INLINE void add_tile(const float *in, float *out, size_t stride)
{
	float4 v[4];

#pragma GCC unroll 4
	for (size_t i = 0; i < 4; i++)
		v[i] = *(const float4 *)(in + i * stride);
	interleave(&v[0], &v[2]);
	interleave(&v[1], &v[3]);
	interleave(&v[0], &v[1]);
	interleave(&v[2], &v[3]);
#pragma GCC unroll 4
	for (size_t i = 0; i < 4; i++)
		*(float4 *)(out + i * stride) += v[i];
}

/* Goes on to the edge of a tile, into cells that nothing reads. */
VECTORIZED static void add_transposed(const float *in, struct matrix out,
				      size_t rows, size_t columns)
{
	for (size_t i = 0; i < rows; i += 4)
		for (size_t j = 0; j < columns; j += 4)
			add_tile(in + j * out.stride + i,
				 out.at + i * out.stride + j, out.stride);
}

void attention_apply(const struct config *config, const float *tables,
		     const float *projected, size_t tokens, size_t askers,
		     float *out, float *scratch)
{
	size_t hidden = config->hidden, padded = round_up(tokens, LANES);
	struct matrix scores = {scratch + MARGIN, padded + 2 * MARGIN + LANES};
	struct matrix mirrored = {scores.at + (padded + 1) * scores.stride,
				  scores.stride};

	memset(scratch, 0, 2 * (padded + 1) * scores.stride * sizeof(float));
	for (size_t head = 0; head < config->heads; head++) {
		struct matrix query = {(float *)projected + head * HEAD_SIZE,
				       3 * hidden};
		struct matrix key = {query.at + hidden, query.stride};
		struct matrix value = {key.at + hidden, query.stride};
		const float *by_key = tables + head * TABLE_SIZE;
		const float *by_query = by_key + config->heads * TABLE_SIZE;

		score_distances(query, by_key, scores, askers, tokens);
		score_distances(key, by_query, mirrored, tokens, askers);
		add_transposed(mirrored.at, scores, askers, tokens);
		matmul_plain(&(struct product){
			query, key, scores, askers, HEAD_SIZE, tokens,
			.is_transposed = true, .adds = true});
		for (size_t i = 0; i < askers; i++)
			vector_softmax(scores.at + i * scores.stride, tokens);
		matmul_plain(&(struct product){scores,
					       value,
					       {out + head * HEAD_SIZE, hidden},
					       askers,
					       tokens,
					       HEAD_SIZE});
	}
}
