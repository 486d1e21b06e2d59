/*
 * Distinct numbers, each with 16 bits of flags. An ordinal takes about 3 bytes
 * and a hash about 7. All zeroes is empty.
 *
 *	for (struct keyset_walk walk = keyset_walk(&set); keyset_next(&walk);)
 *		use(walk.flags);
 */
#ifndef CITE_STATS_KEYSET_H
#define CITE_STATS_KEYSET_H

#include <stdbool.h>
#include <stdint.h>

struct keyset {
	uint8_t *packed;  /* in order: the gap to each key, and its flags */
	uint64_t *recent; /* keys above their flags, until they are packed */
	uint32_t packed_len, recent_len;
};

/*
 * The entry for any number: a hash of 47 bits, a bit that is always set, and
 * the flags. Files hold entries, so this must never change.
 */
uint64_t keyset_entry(uint64_t number, unsigned flags);

#define KEYSET_FLAGS UINT64_C(0xffff)
#define KEYSET_ALWAYS_SET (KEYSET_FLAGS + 1)

/* Adds the entry, or its flags to those that its hash already has. */
void keyset_add(struct keyset *set, uint64_t entry);

/* Makes the set as small as it can be. A walk sees only what is packed. */
void keyset_pack(struct keyset *set);

void keyset_release(struct keyset *set);

struct keyset_walk {
	const uint8_t *packed;
	uint32_t at, end;
	uint64_t key;
	unsigned flags;
};

static inline struct keyset_walk keyset_walk(const struct keyset *set)
{
	return (struct keyset_walk){set->packed, 0, set->packed_len};
}

bool keyset_next(struct keyset_walk *walk);

/* The entry that the walk has come to. */
uint64_t keyset_walk_entry(const struct keyset_walk *walk);

#endif
