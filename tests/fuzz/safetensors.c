/* A model's config.json, the header of its tensors and their data, by line. */
#include "model/config.h"
#include "model/tensors.h"

#include "fuzz.h"

#define ROWS 2
#define COLUMNS 3

static void read_tensor(struct str file, size_t rows)
{
	struct buf error = {0};
	struct tensors tensors;
	struct tensor tensor;
	float row[COLUMNS];

	if (tensors_parse(&tensors, file, &error) &&
	    tensors_find(&tensors, rows > 1 ? "matrix" : "vector", rows,
			 COLUMNS, &tensor, &error))
		tensor_read_row(&tensor, rows - 1, row);
	else
		assert(error.len);
	buf_release(&error);
}

void fuzz(struct str input)
{
	struct buf error = {0};
	struct config config;

	assert(config_parse(&config, str_cut(&input, '\n'), &error) ||
	       error.len);
	buf_release(&error);
	read_tensor(input, ROWS);

	/* Again with the header's true length, which mutation seldom keeps. */
	struct str rest = input;
	uint64_t length = str_cut(&rest, '\n').len;
	char *file = xcalloc(sizeof(length) + input.len, 1);

	memcpy(file, &length, sizeof(length));
	if (input.len)
		memcpy(file + sizeof(length), input.ptr, input.len);
	read_tensor((struct str){file, sizeof(length) + input.len}, ROWS);
	read_tensor((struct str){file, sizeof(length) + input.len}, 1);
	free(file);
}
