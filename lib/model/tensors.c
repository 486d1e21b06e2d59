#include "model/tensors.h"

#include "core/scan.h"
#include "model/refuse.h"
#include "model/vector.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
	       "safetensors are little-endian");

/* A large model's has 50 kB, and it is walked for each tensor. */
#define MAX_HEADER_BYTES ((size_t)1 << 20)

static void from_float32(const void *in, size_t count, float *out)
{
	memcpy(out, in, count * sizeof(*out));
}

static const struct tensor_type {
	const char *name; /* raw */
	size_t size;
	void (*convert)(const void *in, size_t count, float *out);
} types[] = {
	{"\"F32\"", 4, from_float32},
	{"\"F16\"", 2, vector_from_float16},
	{"\"BF16\"", 2, vector_from_bfloat16},
};

/* Reads an array of one or two sizes into the end of `sizes`. */
static bool read_sizes(struct str raw, size_t sizes[2])
{
	struct scan scan = scan_begin(raw);
	size_t count = 0;

	for (double size; scan_next(&scan); count++) {
		if (!scan_number(scan.value, &size) || size < 0 || size > 1e15)
			return false;
		sizes[0] = count ? sizes[1] : 1;
		sizes[1] = (size_t)size;
	}
	return count == 1 || count == 2;
}

bool tensors_parse(struct tensors *tensors, struct str file, struct buf *error)
{
	uint64_t length = 0;

	if (str_starts(file, "version https://git-lfs"))
		return REFUSE(error, "model.safetensors is only a Git LFS "
				     "pointer: run 'git lfs pull'");
	if (file.len >= sizeof(length))
		memcpy(&length, file.ptr, sizeof(length));
	file = str_from(file, sizeof(length));
	if (length > MAX_HEADER_BYTES && length <= file.len)
		return REFUSE(error,
			      "model.safetensors has a header larger than the "
			      "limit of %zu MiB",
			      MAX_HEADER_BYTES >> 20);
	*tensors = (struct tensors){str_trim(str_slice(file, 0, length)),
				    str_from(file, length)};
	if (scan_check(tensors->header) || str_at(tensors->header, 0) != '{')
		return REFUSE(error,
			      "model.safetensors is cut short or damaged: "
			      "its header cannot be read");
	return true;
}

bool tensors_find(const struct tensors *tensors, const char *name, size_t rows,
		  size_t columns, struct tensor *tensor, struct buf *error)
{
	struct scan scan = scan_begin(tensors->header);
	size_t shape[2], span[2];

	do {
		if (!scan_next(&scan))
			return REFUSE(error, "model.safetensors has no %s",
				      name);
	} while (!scan_key_is(scan.key, str_of(name)));

	struct str type = scan_path(scan.value, STR("dtype"));

	*tensor = (struct tensor){.rows = rows, .columns = columns};
	for (size_t i = 0; i < COUNT(types); i++)
		if (str_is(type, types[i].name))
			tensor->type = &types[i];
	if (!tensor->type)
		return REFUSE(error, "%s is of type %.*s, not F32, F16 or BF16",
			      name, STR_ARG(type));
	if (!read_sizes(scan_path(scan.value, STR("shape")), shape) ||
	    shape[0] != rows || shape[1] != columns)
		return REFUSE(error,
			      "%s is not %zu by %zu, as config.json says", name,
			      rows, columns);
	if (!read_sizes(scan_path(scan.value, STR("data_offsets")), span) ||
	    span[0] + rows * columns * tensor->type->size != span[1] ||
	    span[1] > tensors->data.len)
		return REFUSE(error,
			      "model.safetensors is cut short or damaged: it "
			      "does not hold all of %s",
			      name);
	tensor->data = tensors->data.ptr + span[0];
	return true;
}

void tensor_read_row(const struct tensor *tensor, size_t row, float *out)
{
	size_t row_size = tensor->columns * tensor->type->size;

	tensor->type->convert(tensor->data + row * row_size, tensor->columns,
			      out);
}
