/*
 * Manners for jv. Its own accessors abort on the wrong kind; these check, and
 * only borrow their argument, so they are safe on a stranger's reply. A jv is
 * counted without atomics, so only one thread at a time may hold it.
 */
#ifndef CITE_CORE_JSON_H
#define CITE_CORE_JSON_H

#include <jv.h>

#include "core/scan.h"

/* The caller's to free; invalid where `text` is not JSON. */
jv json_parse(struct str text);

/*
 * Borrows the value at a dotted path, such as "choices.0.message", for as long
 * as `root` lives. It is invalid where missing. "" is `root` itself.
 */
jv json_at(jv root, const char *path);

/* Terminated, and borrowed from `root`; `ptr` is NULL for any other kind. */
struct str json_string_at(jv root, const char *path);
double json_number_at(jv root, const char *path, double otherwise);
bool json_true_at(jv root, const char *path);
bool json_is(jv root, const char *path, const char *text);

/* 0 for anything but a number from 0 to INT_MAX. A fraction is dropped. */
int json_count_at(jv root, const char *path);

/* 0 for anything but an array. */
size_t json_length(jv array);

/* Borrows an item, or gives an invalid value. */
jv json_item(jv array, size_t index);
jv json_last(jv array);

/* A loop that borrows each item of an array; none for any other kind. */
#define json_each(item, array)                                                 \
	for (jv item##_list = (array), item##_next = jv_number(0), item;       \
	     json_step(item##_list, &item##_next, &(item));)
bool json_step(jv array, jv *next, jv *item);

jv json_of_str(struct str text);

/* Invalid for empty text, so that a member is left out. */
jv json_of_given(struct str text);

/* Rounded to `places` decimals; null for NaN. */
jv json_of_rounded(double number, int places);

/* Sets a member of `*object`, consuming `value`. An invalid one removes it. */
void json_set(jv *object, const char *key, jv value);

struct json_member {
	const char *key;
	jv value;
};

/* JSON_OBJECT({"a", a}, {"b", b}) does that for each member of a new object. */
#define JSON_OBJECT(...) json_object((struct json_member[]){__VA_ARGS__, {0}})
jv json_object(const struct json_member *members);

/* Adds an item to `*array`, consuming `value`, unless that is invalid. */
void json_append(jv *array, jv value);

/* Appends `value` on one line, and consumes it. */
void json_dump(struct buf *out, jv value);

#endif
