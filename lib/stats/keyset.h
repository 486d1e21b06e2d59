/*
 * Distinct hashes, each with 16 bits of flags, in 8 bytes apiece. An entry is
 * the top 48 bits of a hash above its flags. All zeroes is empty.
 */
#ifndef CITE_STATS_KEYSET_H
#define CITE_STATS_KEYSET_H

#include <stdint.h>

#define KEYSET_FLAGS UINT64_C(0xffff)

struct keyset {
	uint64_t *slots; /* entries, and 0 where free */
	uint32_t len, cap;
};

/* The entry for any number. Files hold entries, so this must never change. */
static inline uint64_t keyset_entry(uint64_t number, unsigned flags)
{
	uint64_t mixed = (number + 1) * UINT64_C(0x9e3779b97f4a7c15);

	return (mixed & ~KEYSET_FLAGS) | (KEYSET_FLAGS + 1) | flags;
}

/* Adds the entry, or its flags to those that its hash already has. */
void keyset_add(struct keyset *set, uint64_t entry);

/* The flags that the entry's hash has, and 0 where it is not in the set. */
unsigned keyset_flags(const struct keyset *set, uint64_t entry);

void keyset_release(struct keyset *set);

#endif
