#include "core/intern.h"

struct str intern_key(const struct intern *table, size_t number)
{
	return str_slice(buf_str(&table->bytes),
			 number ? table->ends.at[number - 1] : 0,
			 table->ends.at[number]);
}

/* The slot that holds `key`, or the free one where it belongs. */
static uint32_t *slot_for(const struct intern *table, struct str key)
{
	for (size_t i = str_hash(key);; i++) {
		uint32_t *slot = &table->slots[i & (table->slot_count - 1)];

		if (!*slot || str_equal(intern_key(table, *slot - 1), key))
			return slot;
	}
}

static void double_slots(struct intern *table)
{
	free(table->slots);
	table->slot_count = MAX(64, table->slot_count * 2);
	table->slots = xcalloc(table->slot_count, sizeof(*table->slots));
	for (uint32_t i = 0; i < intern_count(table); i++)
		*slot_for(table, intern_key(table, i)) = i + 1;
}

size_t intern_add(struct intern *table, struct str key)
{
	if (intern_count(table) >= table->slot_count / 2)
		double_slots(table);

	uint32_t *slot = slot_for(table, key);

	if (!*slot) {
		buf_add(&table->bytes, key);
		vec_push(&table->ends, table->bytes.len);
		*slot = (uint32_t)intern_count(table);
	}
	return *slot - 1;
}

size_t intern_find(const struct intern *table, struct str key)
{
	uint32_t found = table->slots ? *slot_for(table, key) : 0;

	return found ? found - 1 : NOT_FOUND;
}

void intern_release(struct intern *table)
{
	buf_release(&table->bytes);
	vec_release(&table->ends);
	free(table->slots);
	*table = (struct intern){0};
}

size_t *map_slot(struct map *map, struct str key, size_t initial)
{
	size_t number = intern_add(&map->keys, key);

	if (number == map->values.len)
		vec_push(&map->values, initial);
	return &map->values.at[number];
}

size_t map_find(const struct map *map, struct str key)
{
	size_t number = intern_find(&map->keys, key);

	return number == NOT_FOUND ? NOT_FOUND : map->values.at[number];
}

void map_release(struct map *map)
{
	intern_release(&map->keys);
	vec_release(&map->values);
}
