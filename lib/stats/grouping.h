/*
 * Sorts records into groups by the values of some fields. Groups are numbered
 * from 0 as they are first seen.
 */
#ifndef CITE_STATS_GROUPING_H
#define CITE_STATS_GROUPING_H

#include "core/intern.h"
#include "core/record.h"

#define GROUPING_MAX_FIELDS 16

struct grouping {
	/* Dotted paths, or "host" and "source.host", which are worked out. */
	const char *fields[GROUPING_MAX_FIELDS];
	size_t field_count;

	struct intern keys;   /* a group's values, each terminated */
	struct map spellings; /* the same as records write them, to the group */
	struct buf key, scratch;
};

/* With no fields there is one group from the start. They are borrowed. */
void grouping_init(struct grouping *grouping, const char *const *fields,
		   size_t count);
void grouping_release(struct grouping *grouping);

static inline size_t grouping_count(const struct grouping *grouping)
{
	return intern_count(&grouping->keys);
}

/* The place of a field among `fields`, or NOT_FOUND. */
size_t grouping_field(const struct grouping *grouping, const char *field);

/* The record's group. */
size_t grouping_add(struct grouping *grouping, const struct record *record);

/* The group of these raw values, one for each field. */
size_t grouping_add_values(struct grouping *grouping, const struct str *values);

/* Whether a `report` record lacks none of the fields but those in `meta`. */
bool grouping_fits_report(const struct grouping *grouping,
			  const struct record *report);

/* Raw JSON, "null" where missing. Borrowed until a group is added. */
struct str grouping_value(const struct grouping *grouping, size_t group,
			  size_t field);

/* The group with `value` for a field and otherwise alike, or NOT_FOUND. */
size_t grouping_find_variant(const struct grouping *grouping, size_t group,
			     size_t field, struct str value);

/* The groups in order of their values, for the caller to free. */
size_t *grouping_order(const struct grouping *grouping);

/* Names each field that was null in every record, as a misspelt one is. */
void grouping_note_missing(const struct grouping *grouping);

/* Adds the group to an object, as in "group": {"meta.model": "m1"}. */
void grouping_add_member(struct buf *object, const char *key,
			 const struct grouping *grouping, size_t group);

/* A field's name for a person: "model" for "meta.model". */
const char *grouping_title(const struct grouping *grouping, size_t field);

/* Appends one value for a person: a string's text, or else the JSON. */
void grouping_add_text(struct buf *out, struct str value);

/*
 * A group for a person, such as "m1, depth 10", followed by `ending`; "" where
 * there are no fields. For the caller to free.
 */
char *grouping_name(const struct grouping *grouping, size_t group,
		    const char *ending);

#endif
