/*
 * One JSON object of the stream; see cite-records(5). Members that are not set
 * keep their exact text. A record is plain memory, so it may be handed from
 * one thread to another.
 *
 * A path is dotted, as in "source.text". What a getter borrows stays valid
 * until the record is freed, also after its member is set or deleted.
 */
#ifndef CITE_CORE_RECORD_H
#define CITE_CORE_RECORD_H

#include <jv.h>

#include "core/input.h"

struct member {
	struct str key, value; /* raw; see scan.h */
};

struct record {
	const char *file; /* where it was read */
	size_t line;
	size_t size; /* of that line */
	VEC(struct member) members;

	VEC(char *) owned;
	size_t ticket; /* its place in a stream */
};

/*
 * The next record of any file, or NULL after the last. A line that is not a
 * JSON object is named and passed over.
 */
struct record *record_read(struct input *input);

/*
 * Copies one object, which may span lines. Returns NULL once it has named
 * what is wrong. `file` must outlive the record.
 */
struct record *record_parse(struct str text, const char *file, size_t line);

struct record *record_new(void);
void record_free(struct record *record);

/* Takes over `bytes`, and lends them terminated for the record's lifetime. */
struct str record_keep(struct record *record, struct buf *bytes);

/* Whether `type` is this one. A record without a type is a "pair". */
bool record_is(struct record *record, const char *type);

/* The raw value, empty where missing; read it with scan.h. */
struct str record_raw(const struct record *record, const char *path);
jv_kind record_kind(const struct record *record, const char *path);

/* Whether the value is there and not null. */
bool record_has(const struct record *record, const char *path);

/* The text; `ptr` is NULL for anything but a string. */
struct str record_string(struct record *record, const char *path);
double record_number(const struct record *record, const char *path,
		     double otherwise);

/* The caller's to free; invalid where missing. */
jv record_get(const struct record *record, const char *path);

/*
 * Whether the value is missing, null or of this kind. If not, says so through
 * record_fail().
 */
bool record_expect(const struct record *record, const char *path, jv_kind kind);

/* diag_fail(), after the record's "file:line: ". */
void record_fail(const struct record *record, const char *format, ...)
	PRINTF(2);

/* These replace a top-level member where it stands, or add it at the end. */
void record_set(struct record *record, const char *key, jv consumed);
void record_set_string(struct record *record, const char *key, struct str text);
void record_set_raw(struct record *record, const char *key, struct str raw);
void record_delete(struct record *record, const char *key);

/* Appends the record as one line, with its newline. */
void record_format(const struct record *record, struct buf *out);

/* Writes that line to standard output. */
void record_write(const struct record *record);

#endif
