#include "page/rows.h"

#include "page/hints.h"

#define MAX_COLUMNS 64

/* Without a header, a longer cell of several blocks is a column of the page. */
#define MAX_CELL_BYTES 400

static size_t end_line_of(const struct grid *table, const struct layout *layout,
			  size_t cell)
{
	return cell + 1 < table->cells.len
		       ? table->cells.at[cell + 1].first_line
		       : layout->lines.len;
}

static bool holds_data(const struct grid *table, const struct layout *layout)
{
	if (table->holds_table)
		return false;
	for (size_t i = 0; i < table->cells.len && !table->has_header; i++) {
		size_t first = table->cells.at[i].first_line;
		size_t end = end_line_of(table, layout, i), bytes = 0;

		for (size_t line = first; line < end; line++)
			bytes += layout->lines.at[line].length;
		if (end - first > 1 && bytes > MAX_CELL_BYTES)
			return false;
	}
	return table->cells.len > 1 || table->reaching.len;
}

struct row {
	struct buf text;
	size_t columns;
	uint32_t linked;
	size_t *spare;
};

static void start_column(struct row *row)
{
	if (row->columns++)
		buf_puts(&row->text, " | ");
}

/* Fills a column that another cell spans, so that the rest stay in line. */
static void add_spanned(struct row *row, struct str text)
{
	size_t cost = text.len + strlen(" | ");

	if (cost > *row->spare) {
		row->columns++;
		return;
	}
	*row->spare -= cost;
	start_column(row);
	buf_add(&row->text, text);
}

static void add_cells_from_above(struct row *row, struct grid *table)
{
	while (row->columns < table->reaching.len &&
	       table->reaching.at[row->columns].rows_left) {
		struct tall_cell *tall = &table->reaching.at[row->columns];

		tall->rows_left--;
		add_spanned(row, (struct str){tall->text, tall->length});
	}
}

static void reach_down(struct grid *table, size_t column, unsigned rows,
		       struct str text)
{
	if (rows < 2 || column >= MAX_COLUMNS)
		return;
	while (table->reaching.len <= column)
		vec_push(&table->reaching, (struct tall_cell){0});
	struct tall_cell *tall = &table->reaching.at[column];

	tall->rows_left = rows - 1;
	tall->length = text.len <= sizeof(tall->text) ? (uint8_t)text.len : 0;
	if (tall->length)
		memcpy(tall->text, text.ptr, tall->length);
}

static void add_cell(struct row *row, struct grid *table,
		     const struct layout *layout, size_t index)
{
	const struct cell *cell = &table->cells.at[index];
	size_t end = end_line_of(table, layout, index);

	start_column(row);
	size_t start = row->text.len;

	for (size_t i = cell->first_line; i < end; i++) {
		const struct line *line = &layout->lines.at[i];
		const struct box *box = &layout->boxes.at[line->box];

		if (box->hints & HINT_HIDDEN && box->role < ROLE_CELL)
			continue;
		if (row->text.len > start)
			buf_putc(&row->text, ' ');
		buf_add(&row->text, layout_line(layout, i));
		row->linked += line->linked;
	}
	reach_down(table, row->columns - 1, cell->rows,
		   str_from(buf_str(&row->text), start));
	if (cell->columns < 2)
		return;
	/* A header names each column under it, unless it is a table's title. */
	bool repeats =
		cell->is_header && (table->cells.len > 1 || row->columns > 1);
	char *text = str_dup(repeats ? str_from(buf_str(&row->text), start)
				     : STR(""));

	for (size_t i = 1; i < MIN(cell->columns, MAX_COLUMNS); i++) {
		reach_down(table, row->columns, cell->rows, str_of(text));
		add_spanned(row, str_of(text));
	}
	free(text);
}

static void replace_lines(struct layout *layout, size_t first,
			  const struct row *row, uint32_t box)
{
	struct line line = {layout->lines.at[first].start,
			    (uint32_t)row->text.len, row->linked, box,
			    ROLE_ROW};

	layout->text.len = line.start;
	layout->lines.len = first;
	if (!line.length)
		return;
	buf_add(&layout->text, buf_str(&row->text));
	buf_putc(&layout->text, '\n');
	vec_push(&layout->lines, line);
}

void grid_end_row(struct grid *table, struct layout *layout, uint32_t box,
		  size_t *spare)
{
	struct row row = {0};

	row.spare = spare;
	for (size_t i = 0; i < table->cells.len; i++)
		table->has_header |= table->cells.at[i].is_header;
	if (table->cells.len && holds_data(table, layout)) {
		for (size_t i = 0; i < table->cells.len; i++) {
			add_cells_from_above(&row, table);
			add_cell(&row, table, layout, i);
		}
		add_cells_from_above(&row, table);
		if (table->cells.at[0].first_line < layout->lines.len)
			replace_lines(layout, table->cells.at[0].first_line,
				      &row, box);
		buf_release(&row.text);
	}
	table->cells.len = 0;
	table->holds_table = false;
}

void grid_release(struct grid *table)
{
	vec_release(&table->cells);
	vec_release(&table->reaching);
}
