/* Results for programs and spreadsheets: records, or the same as CSV. */
#ifndef CITE_PRESENT_EXPORT_H
#define CITE_PRESENT_EXPORT_H

#include "stats/object.h"

/* What the programs offer, in the order of their --format. */
enum format {
	FORMAT_JSON,
	FORMAT_TABLE,
	FORMAT_CSV,
	FORMAT_MARKDOWN,
	FORMAT_PARTIAL,
	FORMAT_UNSET,
};

/* For FORMAT_UNSET: a table on a terminal, and otherwise JSON. */
enum format format_or_default(int chosen);

static inline bool format_is_exported(enum format format)
{
	return format == FORMAT_JSON || format == FORMAT_CSV;
}

/*
 * As object_write(), in either format. In CSV each value is a column named by
 * its dotted path, and an interval, whose name ends in "ci", is two. A run's
 * first object gives the header, so all must have one shape. No text can be
 * taken for a formula or a number.
 */
void export_object(enum format format, struct buf *object);

#endif
