/*
 * JSON as text: finding where values lie, without building them.
 *
 * jv would round large integers, refuse the lone surrogates that Python
 * writes, and build every member of a record to hand us one. So records are
 * scanned, and what we do not touch is copied as bytes. A "raw" value is its
 * exact text with no space around it; an empty one is a missing value.
 */
#ifndef CITE_CORE_SCAN_H
#define CITE_CORE_SCAN_H

#include <jv.h>

#include "core/buf.h"

#define SCAN_MAX_DEPTH 200

/* A walk over the members of one object, or the items of one array. */
struct scan {
	struct str key;	   /* raw, so quoted; empty in an array */
	struct str value;  /* raw */
	const char *error; /* why the walk stopped early, or NULL */
	size_t at;	   /* how far it has come, or where the error is */

	struct str text;
	char closer;
	int depth;
};

/* `text` may be any bytes. Anything but an object or an array is an error. */
struct scan scan_begin(struct str text);

/* Checks the next value and sets `key` and `value`; false at the end. */
bool scan_next(struct scan *scan);

/* Walks all of `text`, and returns the error or NULL. */
const char *scan_check(struct str text);

/* Whether the raw key spells `name`. */
bool scan_key_is(struct str key, struct str name);

/* The rest take raw values that a walk has checked, or missing ones. */

/* JV_KIND_INVALID for a missing value. */
jv_kind scan_kind(struct str raw);

static inline bool scan_is_container(struct str raw)
{
	return str_starts(raw, "{") || str_starts(raw, "[");
}

/* The value at a dotted path, such as "fact.score", inside an object. */
struct str scan_path(struct str raw, struct str path);

/* What a member gives for `path`: itself, something inside it, or nothing. */
struct str scan_member_path(struct str key, struct str value, struct str path);

/* False for any other kind, and for NaN and Infinity. */
bool scan_number(struct str raw, double *number);

/*
 * A string's text, or nothing for any other kind. It is borrowed from `raw`
 * where it has no escapes, and otherwise replaces the contents of `scratch`.
 */
struct str scan_string(struct str raw, struct buf *scratch);

/* Appends `text` as a JSON string, with invalid UTF-8 replaced. */
void json_quote(struct buf *out, struct str text);

#endif
