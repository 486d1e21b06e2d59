/* Counting what calls cost. */
#ifndef CITE_LLM_USAGE_H
#define CITE_LLM_USAGE_H

#include "core/json.h"

struct llm_usage {
	long calls;
	long input_tokens;  /* those read from the provider's cache included */
	long output_tokens; /* reasoning included */
	bool estimated;	    /* by us, as some reply did not say */
};

/* Borrows the `usage` of a reply in either protocol, or of a record. */
struct llm_usage llm_usage_of(jv usage);

void llm_usage_add(struct llm_usage *sum, struct llm_usage more);

/* Takes from `*rest` one of `parts` shares, which add up to it exactly. */
struct llm_usage llm_usage_take(struct llm_usage *rest, size_t parts);

/* The value of a record's `usage`, for the caller to free. */
jv llm_usage_json(struct llm_usage usage);

/* Appends "3 calls, 4120 input and 310 output tokens". */
void llm_usage_describe(struct buf *out, struct llm_usage usage);

/* Roughly, since every model has its own tokenizer. */
long llm_estimate_tokens(struct str text);
long llm_estimate_json(jv value); /* borrowed */

#endif
