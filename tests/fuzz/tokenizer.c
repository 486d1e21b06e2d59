/* A tokenizer.json on one line, and then text for it to encode. */
#include "model/tokenizer.h"
#include "model/vocabulary.h"

#include "fuzz.h"

#define LIMIT 32

static void encode(const struct tokenizer *tokenizer, struct str text)
{
	token_list tokens = tokenizer_encode(tokenizer, text, text, LIMIT);

	assert(tokens.len <= LIMIT);
	assert(tokenizer_second_start(tokenizer, tokens) < tokens.len);
	for (size_t i = 0; i < tokens.len; i++)
		assert(tokens.at[i] < tokenizer_size(tokenizer));
	assert(tokenizer_word_at(tokenizer, text, 3).len <= text.len);
	vec_release(&tokens);
}

void fuzz(struct str input)
{
	struct buf block = {0}, error = {0};
	struct tokenizer *tokenizer =
		vocabulary_compile(str_cut(&input, '\n'), &block, &error)
			? tokenizer_new(&block, &error)
			: NULL;

	assert(tokenizer || error.len);
	if (tokenizer)
		encode(tokenizer, input);
	tokenizer_free(tokenizer);
	buf_release(&block);
	buf_release(&error);
}
