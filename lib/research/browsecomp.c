#include "research/browsecomp.h"

#include <nettle/base64.h>
#include <nettle/sha2.h>

#include "core/utf8.h"

bool browsecomp_decode(struct buf *text, struct str cell, struct str canary)
{
	uint8_t key[SHA256_DIGEST_SIZE];
	uint8_t *bytes = (uint8_t *)buf_reserve(text, cell.len);
	size_t length = cell.len;
	struct sha256_ctx hash;
	struct base64_decode_ctx base64;

	sha256_init(&hash);
	sha256_update(&hash, canary.len, (const uint8_t *)canary.ptr);
	sha256_digest(&hash, sizeof(key), key);
	base64_decode_init(&base64);
	if (!base64_decode_update(&base64, &length, bytes, cell.len,
				  cell.ptr) ||
	    !base64_decode_final(&base64))
		return false;
	for (size_t i = 0; i < length; i++)
		bytes[i] ^= key[i % sizeof(key)];
	text->len = length;
	return length && utf8_valid_prefix(buf_str(text)) == length;
}
