/*
 * A table for a person: aligned within 80 columns, or in Markdown. Whatever a
 * cell holds stays text in both.
 */
#ifndef CITE_STATS_GRID_H
#define CITE_STATS_GRID_H

#include "core/buf.h"
#include "stats/grouping.h"
#include "stats/interval.h"

#define GRID_WIDTH 80

struct grid_cell {
	char *text;
	size_t width, column;
};

/*
 * The first row is the header. A column with nothing under its header is left
 * out, and so is a table with no more than its labels.
 */
struct grid {
	bool markdown;
	size_t labels; /* how many columns are set to the left */

	VEC(struct grid_cell) cells;
	size_t column, columns;
};

void grid_row(struct grid *grid);

/* Each of these adds a cell to the row. */
void grid_str(struct grid *grid, struct str text);
void grid_text(struct grid *grid, const char *text);
void grid_printf(struct grid *grid, const char *format, ...) PRINTF(2);

/* A cell for each of the words, which '|' separates. */
void grid_words(struct grid *grid, const char *words);

/* A cell for each field: its name for a `group` of NOT_FOUND, else its value.
 */
void grid_group(struct grid *grid, const struct grouping *grouping,
		size_t group);

/* The rate times 100, which at one decimal shows 0 or 100 only when it is. */
double grid_as_percent(double rate);

/* "76.3%" and "66.0-84.2". NAN leaves the cell empty. */
void grid_percent(struct grid *grid, double rate);
void grid_percent_range(struct grid *grid, struct estimate estimate);

/*
 * Writes the table under its caption, which may be NULL, and empties it. A
 * blank line parts it from what was written before.
 */
void grid_write(struct grid *grid, const char *caption);

/* Writes any text, wrapped, for a terminal. */
void grid_paragraph(struct str text);

/* Writes a blank line, unless nothing has been written yet. */
void grid_gap(void);

#endif
