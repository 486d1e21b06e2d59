#include "core/digest.h"

#include <endian.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <nettle/version.h>

static void feed(struct sha256_ctx *state, const void *bytes, size_t length)
{
	if (length)
		sha256_update(state, length, bytes);
}

static struct digest finish(struct sha256_ctx *state)
{
	uint8_t bytes[SHA256_DIGEST_SIZE];
	struct digest digest = {0};

#if NETTLE_VERSION_MAJOR >= 4
	sha256_digest(state, bytes);
#else
	sha256_digest(state, sizeof(bytes), bytes);
#endif
	base16_encode_update(digest.hex, sizeof(bytes), bytes);
	return digest;
}

struct digest digest_of(struct str bytes)
{
	struct sha256_ctx state;

	sha256_init(&state);
	feed(&state, bytes.ptr, bytes.len);
	return finish(&state);
}

struct digest digest_of_list(const struct str *items, size_t count)
{
	struct sha256_ctx state;

	sha256_init(&state);
	for (size_t i = 0; i < count; i++) {
		uint64_t length = htole64(items[i].len);

		feed(&state, &length, sizeof(length));
		feed(&state, items[i].ptr, items[i].len);
	}
	return finish(&state);
}
