/* Every file of a model, read from the same bytes. */
#include "model/config.h"
#include "model/tensors.h"
#include "model/tokenizer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct str file = {(const char *)data, size}, text = file;
	struct buf error = {0};
	struct config config;
	struct tensors tensors;
	struct tensor tensor;
	float row[3];

	config_parse(&config, file, &error);
	if (tensors_parse(&tensors, file, &error) &&
	    tensors_find(&tensors, "w", 2, COUNT(row), &tensor, &error))
		tensor_read_row(&tensor, 1, row);

	/* What follows the first line is text to encode. */
	struct tokenizer *tokenizer =
		tokenizer_new(str_cut(&text, '\n'), &error);

	if (tokenizer) {
		token_list tokens = tokenizer_encode(tokenizer, text, text, 32);

		if (tokens.len > 32)
			abort();
		for (size_t i = 0; i < tokens.len; i++)
			if (tokens.at[i] >= tokenizer_size(tokenizer))
				abort();
		vec_release(&tokens);
	}
	tokenizer_free(tokenizer);
	buf_release(&error);
	return 0;
}
