/*
 * Named columns of a CSV file, as spreadsheets save it: with any of the usual
 * separators, headings in any letter case, and perhaps a title above them.
 */
#ifndef CITE_CORE_TABLE_H
#define CITE_CORE_TABLE_H

#include "core/str.h"

#define TABLE_MAX_COLUMNS 8

struct table {
	/*
	 * For each column, its possible headings in lower case and without
	 * punctuation, as in "pairid|id". An earlier one outranks a later one.
	 */
	const char *headings[TABLE_MAX_COLUMNS];
	/* The header names a column from each of these sets of bits. */
	unsigned required[2];
	/*
	 * Takes each row below the header, numbered as a spreadsheet shows it.
	 * Cells are trimmed and borrowed, and empty for a missing column.
	 */
	void (*take)(void *context, const struct str *cells, size_t row);
};

/*
 * False where no row is such a header. A quotation mark that is never closed,
 * or a heading that two columns have, is named through diag_fail() with `file`.
 */
bool table_read(const struct table *table, struct str text, const char *file,
		void *context);

#endif
