#include "research/browsecomp.h"

#include <nettle/base16.h>
#include <nettle/base64.h>

#include "core/digest.h"
#include "core/utf8.h"

bool browsecomp_decode(struct buf *text, struct str cell, struct str canary)
{
	struct digest digest = digest_of(canary);
	uint8_t key[sizeof(digest.hex) / 2];
	size_t key_length = sizeof(key), length = cell.len;
	struct base16_decode_ctx hex;
	struct base64_decode_ctx base64;

	text->len = 0;

	uint8_t *bytes = (uint8_t *)buf_reserve(text, length);

	base16_decode_init(&hex);
	base64_decode_init(&base64);
	if (!base16_decode_update(&hex, &key_length, key, 2 * sizeof(key),
				  digest.hex) ||
	    !base64_decode_update(&base64, &length, bytes, cell.len,
				  cell.ptr) ||
	    !base64_decode_final(&base64))
		return false;
	for (size_t i = 0; i < length; i++)
		bytes[i] ^= key[i % sizeof(key)];
	text->len = length;
	return length && utf8_valid_prefix(buf_str(text)) == length;
}
