/*
 * A table for a person: aligned within 80 columns, or in Markdown. Whatever a
 * cell holds stays text in both.
 */
#ifndef CITE_PRESENT_GRID_H
#define CITE_PRESENT_GRID_H

#include "core/buf.h"

#define GRID_WIDTH 80

/*
 * The first row is the header. A column with nothing under its header is left
 * out, and so is a table with no more than its labels.
 */
struct grid {
	size_t labels; /* how many columns are set to the left */
	bool markdown;
	bool zero_is_nothing; /* so that a column of zeroes is left out */

	struct buf text; /* a tab before each cell, a newline between rows */
};

/* Starts a row after the header. */
#define grid_row(grid) buf_putc(&(grid)->text, '\n')

/* Adds cells of our own words and figures, which tabs separate. */
#define grid_printf(grid, ...) buf_printf(&(grid)->text, "\t" __VA_ARGS__)

/* Adds a cell of anyone's text. */
void grid_text(struct grid *grid, struct str text);

/* Adds "76.3%", or an empty cell for NAN. */
void grid_percent(struct grid *grid, double rate);

/* The rate times 100, which at one decimal shows 0 or 100 only when it is. */
double grid_as_percent(double rate);

/*
 * Writes the table under its caption, which may be empty, and releases it. A
 * blank line parts it from what was written before.
 */
void grid_write(struct grid *grid, struct str caption);

/* Writes any text, wrapped, for a terminal. */
void grid_paragraph(struct str text);

/* Writes a blank line, unless nothing has been written yet. */
void grid_gap(void);

#endif
