/* Whole files. Failure is false with errno set, and nothing is printed. */
#ifndef CITE_CORE_FILE_H
#define CITE_CORE_FILE_H

#include "core/buf.h"

#define MUST_USE __attribute__((warn_unused_result))

/* Appends the file to `out`. One of over `limit` bytes fails with EFBIG. */
bool file_read(const char *path, size_t limit, struct buf *out) MUST_USE;

bool file_write_all(int fd, struct str bytes) MUST_USE;

/* Maps a file for reading, shared with other processes. */
bool file_map(const char *path, struct str *bytes) MUST_USE;
void file_unmap(struct str bytes);

/* Makes the missing folders above `path`, private to the user. */
bool file_make_parents(const char *path) MUST_USE;

/*
 * Puts `parts` at `path` by rename, private to the user, so that readers see
 * all of it or none. Writers of one path take turns at PATH.part, and the
 * next one takes over what a killed one left.
 */
bool file_replace(const char *path, const struct str *parts,
		  size_t count) MUST_USE;

/*
 * Opens or creates `path` for writing, and waits for sole use of it until it
 * is closed. The holder may rename or remove it. Returns -1 on failure.
 */
int file_open_locked(const char *path) MUST_USE;

#endif
