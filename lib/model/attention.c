#include "model/attention.h"

#include <math.h>

#include "model/matmul.h"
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

/* Where one head's share of everything lies. */
struct head {
	struct matrix query, key, value, out;
	const float *by_key, *by_query;
};

/* Starts to fetch what the next head needs of a token and of the tables. */
INLINE void prefetch_next(const struct head *head, size_t row, size_t tokens)
{
	size_t at = row * head->query.stride + HEAD_SIZE;
	size_t middle = TABLE_SIZE + row * DISTANCES + MAX_TOKENS;

	for (size_t i = at; i < at + HEAD_SIZE; i += LANES) {
		__builtin_prefetch(head->query.at + i, 0, 2);
		__builtin_prefetch(head->key.at + i, 0, 2);
		__builtin_prefetch(head->value.at + i, 0, 2);
	}
	for (size_t i = middle - tokens;
	     row < HEAD_SIZE && i < middle + tokens + LANES; i += LANES) {
		__builtin_prefetch(head->by_key + i, 0, 2);
		__builtin_prefetch(head->by_query + i, 0, 2);
	}
}

/* `mirrored` is scratch space like `scores`, and has the same stride. */
static void attend(const struct head *head, size_t tokens, size_t askers,
		   struct matrix scores, struct matrix mirrored)
{
	score_distances(head->query, head->by_key, scores, askers, tokens);
	score_distances(head->key, head->by_query, mirrored, tokens, askers);
	add_transposed(mirrored.at, scores, askers, tokens);
	matmul_plain(&(struct product){head->query, head->key, scores, askers,
				       HEAD_SIZE, tokens, .is_transposed = true,
				       .adds = true});
	for (size_t i = 0; i < askers; i++) {
		prefetch_next(head, i, tokens);
		vector_softmax(scores.at + i * scores.stride, tokens);
	}
	matmul_plain(&(struct product){scores, head->value, head->out, askers,
				       tokens, HEAD_SIZE});
}

void attention_apply(const struct config *config, const float *tables,
		     const float *projected, size_t tokens, size_t askers,
		     float *out, float *scratch)
{
	size_t hidden = config->hidden, padded = round_up(tokens, LANES);
	size_t stride = padded + 2 * MARGIN + LANES;
	size_t size = (padded + 1) * stride;

	memset(scratch, 0, 2 * size * sizeof(*scratch));
	for (size_t i = 0; i < config->heads; i++) {
		float *query = (float *)projected + i * HEAD_SIZE;
		float *result = out + i * HEAD_SIZE;
		struct head head = {
			.query = {query, 3 * hidden},
			.key = {query + hidden, 3 * hidden},
			.value = {query + 2 * hidden, 3 * hidden},
			.out = {result, hidden},
			.by_key = tables + i * TABLE_SIZE,
			.by_query = tables + (config->heads + i) * TABLE_SIZE,
		};

		attend(&head, tokens, askers,
		       (struct matrix){scratch + MARGIN, stride},
		       (struct matrix){scratch + MARGIN + size, stride});
	}
}
