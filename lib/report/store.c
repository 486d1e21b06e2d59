#include "report/store.h"

#include "core/scan.h"

struct str store_text(struct store *store, struct str text)
{
	if (!text.len)
		return (struct str){0};

	char *copy = str_dup(text);

	vec_push(&store->blocks, copy);
	return (struct str){copy, text.len};
}

struct str store_field(struct store *store, struct record *record,
		       const char *path)
{
	return store_text(store, record_string(record, path));
}

int store_compare(struct str a, struct str b)
{
	return strverscmp(a.len ? a.ptr : "", b.len ? b.ptr : "");
}

void store_push(struct store *store, struct string_builder *list,
		struct str text)
{
	text = str_trim(text);
	if (text.len)
		vec_push(list, store_text(store, text));
}

struct strings store_take(struct store *store, struct string_builder *list)
{
	if (list->at)
		vec_push(&store->blocks, list->at);
	return (struct strings){list->at, list->len};
}

struct strings store_list(struct store *store, struct str raw)
{
	struct string_builder list = {0};
	struct buf scratch = {0};

	for (struct scan scan = scan_begin(raw); scan_next(&scan);)
		store_push(store, &list, scan_string(scan.value, &scratch));
	buf_release(&scratch);
	return store_take(store, &list);
}

void store_release(struct store *store)
{
	for (size_t i = 0; i < store->blocks.len; i++)
		free(store->blocks.at[i]);
	vec_release(&store->blocks);
}
