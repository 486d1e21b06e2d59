#include "model/packed.h"

#include <errno.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/cache.h"
#include "core/file.h"
#include "model/convert.h"
#include "model/simd.h"

/* The block follows, aligned. */
struct header {
	_Alignas(ALIGNMENT) char identity[sizeof(struct digest) - 1];
	uint64_t checksum; /* quick enough to check at every start */
};

static bool holds(struct str file, const struct packed *packed, size_t size)
{
	const struct header *header = (const void *)file.ptr;

	return file.len == sizeof(*header) + size &&
	       memcmp(header->identity, packed->identity.hex,
		      sizeof(header->identity)) == 0 &&
	       header->checksum == XXH3_64bits(header + 1, size);
}

static void adopt(struct packed *packed, struct str file,
		  struct weights *weights)
{
	packed->mapping = file;
	weights_place(weights, (char *)file.ptr + sizeof(struct header));
}

static bool map_stored(struct packed *packed, const char *path,
		       struct weights *weights)
{
	struct str file;
	bool ok = file_map(path, &file) &&
		  holds(file, packed, weights->block_size);

	if (ok)
		adopt(packed, file, weights);
	else
		file_unmap(file);
	return ok;
}

static void store(struct packed *packed, const char *path,
		  struct weights *weights)
{
	struct header header;
	struct str file;
	struct str parts[] = {{(const char *)&header, sizeof(header)},
			      {packed->memory, weights->block_size}};

	memset(&header, 0, sizeof(header));
	memcpy(header.identity, packed->identity.hex, sizeof(header.identity));
	header.checksum = XXH3_64bits(parts[1].ptr, parts[1].len);
	if (!file_replace(path, parts, COUNT(parts))) {
		diag_note("cannot write '%s', so each start will be slow: %s",
			  path, strerror(errno));
	} else if (file_map(path, &file)) {
		adopt(packed, file, weights);
		free(packed->memory);
		packed->memory = NULL;
	}
}

bool packed_load(struct packed *packed, struct weights *weights,
		 const struct tensors *tensors,
		 const struct tokenizer *tokenizer, struct buf *error)
{
	char *root = cache_default_root();
	char *path =
		xasprintf("%s/models/packed/%.16s", root, packed->slot.hex);
	char *lock_path = xasprintf("%s.lock", path);
	bool ok = map_stored(packed, path, weights);
	/* Of processes that start together, one converts for all. */
	int lock = ok ? -1 : file_open_locked(lock_path);

	ok = ok || map_stored(packed, path, weights);
	if (!ok) {
		packed->memory = vector_allocate(weights->block_size);
		memset(packed->memory, 0, weights->block_size);
		weights_place(weights, packed->memory);
		ok = convert_weights(weights, tensors, tokenizer, error);
		if (ok)
			store(packed, path, weights);
	}
	if (lock >= 0) {
		unlink(lock_path);
		close(lock);
	}
	free(lock_path);
	free(path);
	free(root);
	return ok;
}

void packed_release(struct packed *packed)
{
	file_unmap(packed->mapping);
	free(packed->memory);
}
