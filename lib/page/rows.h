/* Joining the cells of a table's row into one line. */
#ifndef CITE_PAGE_ROWS_H
#define CITE_PAGE_ROWS_H

#include "page/layout.h"

struct cell {
	size_t first_line;
	uint16_t columns, rows;
	bool is_header;
};

/* A cell that reaches down into the rows after its own. */
struct tall_cell {
	unsigned rows_left;
	uint8_t length;
	char text[59];
};

/* What is known of a table while it is open. All zeroes is a new one. */
struct grid {
	VEC(struct cell) cells;		/* of the current row */
	VEC(struct tall_cell) reaching; /* by column */
	bool has_header;
	bool holds_table; /* in the current row */
};

/*
 * Ends the current row, which is `box` and has the last lines of `layout`.
 * They become one, unless the table only arranges the page. `*spare` is how
 * many bytes spanning cells may still add to the page.
 */
void grid_end_row(struct grid *table, struct layout *layout, uint32_t box,
		  size_t *spare);
void grid_release(struct grid *table);

#endif
