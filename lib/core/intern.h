/*
 * Numbers distinct strings 0, 1, 2 and so on, in the order first seen. Beside
 * a VEC of values it is a map. All zeroes is empty.
 */
#ifndef CITE_CORE_INTERN_H
#define CITE_CORE_INTERN_H

#include "core/buf.h"

struct intern {
	struct buf bytes;
	VEC(size_t) ends;
	uint32_t *slots; /* a string's number plus 1, or 0 where free */
	size_t slot_count;
};

static inline size_t intern_count(const struct intern *table)
{
	return table->ends.len;
}

/* The number of `key`, which is copied in if it is new. */
size_t intern_add(struct intern *table, struct str key);

/* The number of `key`, or NOT_FOUND. */
size_t intern_find(const struct intern *table, struct str key);

/* Borrows a string until the next is added. */
struct str intern_key(const struct intern *table, size_t number);

void intern_release(struct intern *table);

/* A number for each string. All zeroes is empty. */
struct map {
	struct intern keys;
	VEC(size_t) values;
};

/* Borrows the value, which is `initial` if the key is new, until the next. */
size_t *map_slot(struct map *map, struct str key, size_t initial);

/* The value, or NOT_FOUND. */
size_t map_find(const struct map *map, struct str key);

void map_release(struct map *map);

#endif
