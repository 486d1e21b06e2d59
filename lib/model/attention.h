/*
 * DeBERTa's disentangled attention. Token i attends to token j by
 *
 *	query[i] key[j] + query[i] by_key[i - j] + key[j] by_query[i - j]
 *
 * where the two tables stand for distances, and do not depend on the text.
 */
#ifndef CITE_MODEL_ATTENTION_H
#define CITE_MODEL_ATTENTION_H

#include "model/config.h"

/* The floats in the tables of one layer, and in attention's scratch space. */
size_t attention_table_size(const struct config *config);
size_t attention_scratch_size(void);

/*
 * Fills `tables` from the query and key of each of the 2 * buckets relative
 * positions, which lie in rows as those of tokens do below.
 */
void attention_tabulate(const struct config *config, const float *projected,
			float *tables);

/*
 * Each token's row of `projected` is its query, already scaled, key and value.
 * Writes a row of `out` for each of the first `askers` tokens.
 */
void attention_apply(const struct config *config, const float *tables,
		     const float *projected, size_t tokens, size_t askers,
		     float *out, float *scratch);

#endif
