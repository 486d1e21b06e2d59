/*
 * Standard output, buffered. Any thread may call these. A failure to write,
 * such as a full disk or a closed pipe, is named and ends the program.
 */
#ifndef CITE_CORE_OUTPUT_H
#define CITE_CORE_OUTPUT_H

#include "core/str.h"

/* The bytes of one call stay together, also where processes share a pipe. */
void output_write(struct str bytes);
void output_flush(void);

/* Flushes and closes. Returns the status for main() to return. */
int output_close(void);

#endif
