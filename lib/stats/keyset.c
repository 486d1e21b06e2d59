#include "stats/keyset.h"

#include <string.h>

#include "core/diag.h"
#include "core/mem.h"

#define FLAG_BITS 16
#define HASH_SHIFT (FLAG_BITS + 1)
#define MAX_PACKED_BYTES 10 /* of one key and its flags */

/* 2^64 over the golden ratio, and a Fibonacci number that nearly undoes it. */
#define GOLDEN UINT64_C(0x9e3779b97f4a7c15)
#define FIBONACCI UINT64_C(1346269)

/* A key below this is an ordinal plus 1. Any other is a hash plus this. */
#define FIRST_HASH (UINT64_C(1) << 22)

uint64_t keyset_entry(uint64_t number, unsigned flags)
{
	return ((number + 1) * GOLDEN & ~KEYSET_FLAGS) | KEYSET_ALWAYS_SET |
	       flags;
}

/* Takes an ordinal back out of its hash, so that neighbours pack closely. */
static uint64_t key_of(uint64_t entry)
{
	uint64_t hash = entry >> HASH_SHIFT;
	uint64_t key =
		((hash + 1) << HASH_SHIFT) * FIBONACCI / (GOLDEN * FIBONACCI);

	return key * GOLDEN >> HASH_SHIFT == hash ? key : FIRST_HASH + hash;
}

uint64_t keyset_walk_entry(const struct keyset_walk *walk)
{
	if (walk->key < FIRST_HASH)
		return keyset_entry(walk->key - 1, walk->flags);
	return (walk->key - FIRST_HASH) << HASH_SHIFT | KEYSET_ALWAYS_SET |
	       walk->flags;
}

/* Seven bits a byte, lowest first; the top bit says that more follow. */
static uint8_t *put_number(uint8_t *out, uint64_t number)
{
	for (; number > 0x7f; number >>= 7)
		*out++ = (uint8_t)(number | 0x80);
	*out = (uint8_t)number;
	return out + 1;
}

static uint64_t take_number(struct keyset_walk *walk)
{
	uint64_t number = 0, byte = 0x80;

	for (int shift = 0; byte & 0x80; shift += 7) {
		byte = walk->packed[walk->at++];
		number |= (byte & 0x7f) << shift;
	}
	return number;
}

bool keyset_next(struct keyset_walk *walk)
{
	if (walk->at == walk->end)
		return false;
	walk->key += take_number(walk);
	walk->flags = (unsigned)take_number(walk);
	return true;
}

static int by_value(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Writes the union of `old` and the sorted `recent`, and returns its end. */
static uint8_t *merge(uint8_t *out, struct keyset_walk old,
		      const uint64_t *recent, const uint64_t *end)
{
	uint64_t last = 0;

	for (bool more = keyset_next(&old); more || recent < end;) {
		uint64_t key = recent < end ? *recent >> FLAG_BITS : UINT64_MAX;
		uint64_t flags = 0;

		if (more && old.key <= key) {
			key = old.key;
			flags = old.flags;
			more = keyset_next(&old);
		}
		for (; recent < end && *recent >> FLAG_BITS == key; recent++)
			flags |= *recent & KEYSET_FLAGS;
		out = put_number(put_number(out, key - last), flags);
		last = key;
	}
	return out;
}

/* In place: the old bytes move up far enough that writing never meets them. */
void keyset_pack(struct keyset *set)
{
	if (!set->recent_len)
		return;
	if (set->packed_len > UINT32_MAX / 2)
		diag_die("too many distinct sentences or URLs in one group");
	qsort(set->recent, set->recent_len, sizeof(*set->recent), by_value);

	uint32_t room = set->recent_len * MAX_PACKED_BYTES;
	uint8_t *bytes = xrealloc(set->packed, room + set->packed_len, 1);
	struct keyset_walk old = {bytes + room, 0, set->packed_len};

	memmove(bytes + room, bytes, set->packed_len);

	uint8_t *end =
		merge(bytes, old, set->recent, set->recent + set->recent_len);
	uint32_t length = (uint32_t)(end - bytes);

	free(set->recent);
	*set = (struct keyset){xrealloc(bytes, length, 1), NULL, length};
}

void keyset_add(struct keyset *set, uint64_t entry)
{
	/* A share of the set, so that packing takes linear time in all. */
	uint32_t most_recent = 3 + set->packed_len / 48;

	if (!set->recent)
		set->recent = xrealloc(NULL, most_recent, sizeof(*set->recent));
	set->recent[set->recent_len++] =
		key_of(entry) << FLAG_BITS | (entry & KEYSET_FLAGS);
	if (set->recent_len == most_recent)
		keyset_pack(set);
}

void keyset_release(struct keyset *set)
{
	free(set->packed);
	free(set->recent);
	*set = (struct keyset){0};
}
