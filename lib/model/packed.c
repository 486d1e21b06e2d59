#include "model/packed.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/cache.h"
#include "core/file.h"
#include "model/convert.h"
#include "model/refuse.h"
#include "model/simd.h"

/* The block follows, aligned. */
struct header {
	_Alignas(ALIGNMENT) char identity[sizeof(struct digest) - 1];
	uint64_t checksum; /* quick enough to check at every start */
};

static void adopt(struct packed *packed, struct str mapping,
		  struct weights *weights)
{
	file_unmap(packed->mapping);
	packed->mapping = mapping;
	weights_place(weights, (char *)mapping.ptr + sizeof(struct header));
}

static bool map_stored(struct packed *packed, const char *path,
		       struct weights *weights)
{
	struct str file;
	bool ok = file_map(path, &file);
	const struct header *header = (const void *)file.ptr;

	ok = ok && file.len == sizeof(*header) + weights->block_size &&
	     memcmp(header->identity, packed->identity.hex,
		    sizeof(header->identity)) == 0 &&
	     header->checksum == XXH3_64bits(header + 1, weights->block_size);
	if (ok)
		adopt(packed, file, weights);
	else
		file_unmap(file);
	return ok;
}

static bool make(struct packed *packed, const char *path,
		 struct weights *weights, const struct tensors *tensors,
		 const struct tokenizer *tokenizer, struct buf *error)
{
	size_t size = sizeof(struct header) + weights->block_size;
	/* Pages are taken as they are filled, whatever config.json claims. */
	struct header *header = mmap(NULL, size, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (header == MAP_FAILED)
		return REFUSE(error, "no memory for its %zu MiB", size >> 20);
	adopt(packed, (struct str){(const char *)header, size}, weights);
	if (!convert_weights(weights, tensors, tokenizer, error))
		return false;
	memcpy(header->identity, packed->identity.hex,
	       sizeof(header->identity));
	header->checksum = XXH3_64bits(header + 1, weights->block_size);
	if (file_replace(path, &packed->mapping, 1))
		map_stored(packed, path, weights);
	else
		diag_note("cannot write '%s', so each start will be slow: %s",
			  path, strerror(errno));
	return true;
}

bool packed_load(struct packed *packed, struct weights *weights,
		 const struct tensors *tensors,
		 const struct tokenizer *tokenizer, struct buf *error)
{
	char *root = cache_default_root();
	char *path =
		xasprintf("%s/models/packed/%.16s", root, packed->slot.hex);
	char *lock_path = xasprintf("%s/models/lock", root);
	bool ok = map_stored(packed, path, weights);
	/* Of processes that start together, one converts for all. */
	int lock = ok ? -1 : file_open_locked(lock_path);

	ok = ok || map_stored(packed, path, weights) ||
	     make(packed, path, weights, tensors, tokenizer, error);
	if (lock >= 0)
		close(lock);
	free(lock_path);
	free(path);
	free(root);
	return ok;
}
