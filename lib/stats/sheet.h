/* Labels in CSV, as a spreadsheet saves them. */
#ifndef CITE_STATS_SHEET_H
#define CITE_STATS_SHEET_H

#include "stats/pair.h"

/* `id` is borrowed for the call. */
typedef void sheet_take(void *context, struct str id, struct label label);

/*
 * Calls `take` for each row with a label. The header is the first row that
 * names `id` and a dimension, and it shows the separator. What cannot be read
 * is named through diag_fail(), with `file`.
 */
void sheet_read(struct str text, const char *file, sheet_take *take,
		void *context);

#endif
