/* A source as the members `source` and `link` of a record. */
#ifndef CITE_FETCH_FIELDS_H
#define CITE_FETCH_FIELDS_H

#include "core/record.h"
#include "fetch/excerpt.h"

/* Opens the object for `source`, with what it says of the page as a whole. */
void fields_begin(struct buf *out, const struct source *source);

/* Adds a member to an object that has some, unless `value` is NULL or empty. */
void fields_add(struct buf *out, const char *key, const char *value);

/*
 * Appends the whole object for `source`, with its excerpt as excerpt_choose()
 * takes it. `protocol` is recorded unless it is NULL.
 */
void fields_source(struct buf *out, struct source *source,
		   const struct passage_query *query, size_t max_chars,
		   const char *protocol);

/* Sets the record's `link` from a raw `source`, which may be anyone's. */
void fields_set_link(struct record *record, struct str source,
		     const char *protocol);

/* The state in a raw `source` or `link`; STATE_UNKNOWN where it has none. */
enum link_state fields_state(struct str raw);

/* Whether a raw `source` or `link` needs no second try. */
bool fields_are_final(struct str raw);

#endif
