#include "stats/keyset.h"

#include "core/diag.h"
#include "core/mem.h"

/* The slot that holds the entry's hash, or the free one where it belongs. */
static uint64_t *slot_for(const struct keyset *set, uint64_t entry)
{
	/*
	 * The size salts the place, or entries copied from one set in its order
	 * would pile up in a smaller one.
	 */
	uint64_t place =
		((entry >> 16) + set->cap) * UINT64_C(0xff51afd7ed558ccd);

	place = (place ^ place >> 32) * UINT64_C(0xc4ceb9fe1a85ec53);
	for (uint64_t i = (place >> 32) * set->cap >> 32;; i++) {
		i = i < set->cap ? i : 0;
		if (!set->slots[i] || (set->slots[i] ^ entry) <= KEYSET_FLAGS)
			return &set->slots[i];
	}
}

/* By half, not double: memory matters more here than the copying. */
static void grow(struct keyset *set)
{
	struct keyset old = *set;

	if (old.cap > UINT32_MAX / 2)
		diag_die("too many distinct sentences or URLs in one group");
	set->cap = old.cap + old.cap / 2 + 3;
	set->slots = xcalloc(set->cap, sizeof(*set->slots));
	for (uint32_t i = 0; i < old.cap; i++)
		if (old.slots[i])
			*slot_for(set, old.slots[i]) = old.slots[i];
	free(old.slots);
}

void keyset_add(struct keyset *set, uint64_t entry)
{
	if (set->len + set->len / 6 + 1 >= set->cap)
		grow(set);

	uint64_t *slot = slot_for(set, entry);

	set->len += !*slot;
	*slot |= entry;
}

unsigned keyset_flags(const struct keyset *set, uint64_t entry)
{
	return set->cap ? (unsigned)(*slot_for(set, entry) & KEYSET_FLAGS) : 0;
}

void keyset_release(struct keyset *set)
{
	free(set->slots);
	*set = (struct keyset){0};
}
