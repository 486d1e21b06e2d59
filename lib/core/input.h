/*
 * The named files in turn, or standard input, which "-" also names.
 *
 * A byte-order mark is dropped. What cannot be read is reported through
 * diag_fail() and passed over. Pending output is flushed before each wait for
 * input, so a filter never sits on finished work.
 */
#ifndef CITE_CORE_INPUT_H
#define CITE_CORE_INPUT_H

#include "core/buf.h"

#define INPUT_MAX_LINE_MIB 128

struct input {
	const char *name; /* of the current file */
	size_t line;	  /* the number of the line last returned */
	bool failed;	  /* reading it did, which has been reported */

	char *const *files;
	int fd;
	bool at_end;
	struct buf buffer;
	size_t taken;
};

/* `files` ends with NULL, and must outlive every record read from it. */
void input_init(struct input *input, char *const *files);
void input_release(struct input *input);

/* Moves to the next file that opens, the first included; false after all. */
bool input_next_file(struct input *input);

/*
 * The next line of the current file without its ending; false at the end of
 * that file. Like the results below, it is borrowed until the next call.
 */
bool input_line(struct input *input, struct str *line);

/* What lies ahead, not consumed: `size` bytes or more, if the file has them. */
struct str input_peek(struct input *input, size_t size);

/* The same, up to the end of the first line that is not blank. */
struct str input_peek_line(struct input *input);

#endif
