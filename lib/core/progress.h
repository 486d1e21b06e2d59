/*
 * One line of progress on standard error, when that is a terminal. A run that
 * ends quickly shows none. Any thread may call these, as often as it likes.
 */
#ifndef CITE_CORE_PROGRESS_H
#define CITE_CORE_PROGRESS_H

#include <stdint.h>

/* Shows "[####    ] 12/40 what". A `total` of 0 is unknown, and has no bar. */
void progress_show(uint64_t done, uint64_t total, const char *what);

/* Erases the line, if this process drew one. */
void progress_clear(void);

#endif
