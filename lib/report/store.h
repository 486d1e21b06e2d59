/* Copies of what outlives its record, all freed together. Zeroes are empty. */
#ifndef CITE_REPORT_STORE_H
#define CITE_REPORT_STORE_H

#include "core/record.h"

struct store {
	VEC(void *) blocks;
};

struct strings {
	const struct str *at;
	size_t len;
};

/* The copy is terminated, unless it is empty. */
struct str store_text(struct store *store, struct str text);

/* The string at a path of the record; empty for any other kind. */
struct str store_field(struct store *store, struct record *record,
		       const char *path);

/* For two stored texts: as strcmp(), but "[9]" comes before "[10]". */
int store_compare(struct str a, struct str b);

struct string_builder {
	struct str *at;
	size_t len, cap;
};

/* Adds a trimmed copy of `text` to the list, unless it is blank. */
void store_push(struct store *store, struct string_builder *list,
		struct str text);

/* Takes over a finished list. */
struct strings store_take(struct store *store, struct string_builder *list);

/* The strings of a raw array. */
struct strings store_list(struct store *store, struct str raw);

void store_release(struct store *store);

#endif
