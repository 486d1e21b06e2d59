/*
 * A JSON object written straight into a buffer, which begins empty. A summary
 * holds hundreds of numbers, a page thousands of texts, and jv would take most
 * of the run.
 */
#ifndef CITE_STATS_OBJECT_H
#define CITE_STATS_OBJECT_H

#include "core/buf.h"
#include "stats/interval.h"

/* Each of these adds to what was opened last. In a list, `key` is NULL. */
void object_raw(struct buf *out, const char *key, struct str raw);
void object_text(struct buf *out, const char *key, struct str text);
void object_flag(struct buf *out, const char *key, bool flag);
void object_count(struct buf *out, const char *key, uint64_t count);

/* To twelve places; null for NAN. */
void object_number(struct buf *out, const char *key, double number);

/* [low, high] to four places, rounded outward; null where there is none. */
void object_interval(struct buf *out, const char *key,
		     struct estimate estimate);

void object_open(struct buf *out, const char *key);
void object_close(struct buf *out);
void object_open_list(struct buf *out, const char *key);
void object_close_list(struct buf *out);

/* Closes the whole, writes it as a line, and releases the buffer. */
void object_write(struct buf *out);

#endif
