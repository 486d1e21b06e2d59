#include "stats/grid.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/output.h"
#include "core/terminal.h"

#define GAP 2

/* A wider cell does not widen the rest of its column. */
#define MAX_PADDED_WIDTH 40

void grid_row(struct grid *grid)
{
	grid->column = 0;
}

/* Also what renderers would turn into a link, a mention or mathematics. */
static void escape_markdown(struct buf *out, struct str text)
{
	for (size_t i = 0; i < text.len; i++) {
		struct str rest = str_from(text, i);
		bool within_word = ascii_is_alnum(str_at(text, i - 1)) &&
				   ascii_is_alnum(str_at(text, i + 1));

		if (strchr("\\`*[]<>|&~$@#", *rest.ptr) ||
		    (*rest.ptr == '_' && !within_word) ||
		    str_starts(rest, "://") ||
		    (*rest.ptr == '.' && i >= 3 &&
		     str_starts_nocase(str_from(text, i - 3), "www")))
			buf_putc(out, '\\');
		buf_putc(out, *rest.ptr);
	}
}

void grid_str(struct grid *grid, struct str text)
{
	struct buf escaped = {0}, clean = {0};
	size_t width = terminal_clean(&clean, text);

	if (grid->markdown) {
		escape_markdown(&escaped, buf_str(&clean));
		width += escaped.len - clean.len;
		buf_release(&clean);
		clean = escaped;
	}
	vec_push(&grid->cells,
		 (struct grid_cell){buf_detach(&clean), width, grid->column});
	grid->column++;
	grid->columns = MAX(grid->columns, grid->column);
}

void grid_text(struct grid *grid, const char *text)
{
	grid_str(grid, str_of(text));
}

void grid_printf(struct grid *grid, const char *format, ...)
{
	char text[128];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	grid_text(grid, text);
}

void grid_words(struct grid *grid, const char *words)
{
	for (struct str rest = str_of(words); rest.len;)
		grid_str(grid, str_cut(&rest, '|'));
}

void grid_group(struct grid *grid, const struct grouping *grouping,
		size_t group)
{
	struct buf text = {0};

	for (size_t i = 0; i < grouping->field_count; i++, text.len = 0) {
		if (group == NOT_FOUND)
			buf_puts(&text, grouping_title(grouping, i));
		else
			grouping_add_text(&text,
					  grouping_value(grouping, group, i));
		grid_str(grid, buf_str(&text));
	}
	buf_release(&text);
}

void grid_percent(struct grid *grid, double rate)
{
	if (isnan(rate))
		grid_text(grid, "");
	else
		grid_printf(grid, "%.1f%%", grid_as_percent(rate));
}

void grid_percent_range(struct grid *grid, struct estimate estimate)
{
	if (isnan(estimate.low))
		grid_text(grid, "");
	else if (estimate.high >= 0.9995)
		grid_printf(grid, "%.1f-100", grid_as_percent(estimate.low));
	else
		grid_printf(grid, "%.1f-%.1f", 100 * estimate.low,
			    100 * estimate.high);
}

double grid_as_percent(double rate)
{
	return rate > 0 && rate < 1 ? fmin(fmax(100 * rate, 0.1), 99.9)
				    : 100 * rate;
}

/* 0 for a column that is left out. Returns NULL where all of them are. */
static size_t *measure(const struct grid *grid)
{
	size_t *widths = xcalloc(grid->columns + 1, sizeof(*widths));
	size_t header = 1, total = 0;
	bool has_figures = false;

	while (header < grid->cells.len && grid->cells.at[header].column)
		header++;
	for (size_t i = grid->cells.len; i--;) {
		const struct grid_cell *cell = &grid->cells.at[i];
		size_t *width = &widths[cell->column];

		if (*cell->text && (i >= header || *width))
			*width = MAX(
				MAX(*width, grid->markdown ? strlen("--:") : 1),
				MIN(cell->width, MAX_PADDED_WIDTH));
		has_figures |= *width && cell->column >= grid->labels;
	}
	for (size_t i = 0; i < grid->columns; i++)
		total += widths[i] ? widths[i] + GAP : 0;
	/* Labels give way to figures, and then stand on a line of their own. */
	for (size_t i = 0; i < grid->labels && !grid->markdown; i++)
		for (; total > GRID_WIDTH + GAP && widths[i] > 1; total--)
			widths[i]--;
	if (has_figures)
		return widths;
	free(widths);
	return NULL;
}

static void pad(struct buf *line, size_t from, size_t to)
{
	buf_printf(line, "%*s", (int)(to > from ? to - from : 0), "");
}

static void add_markdown_row(struct buf *out, const struct grid *grid,
			     const struct grid_cell *row, size_t count,
			     const size_t *widths)
{
	for (size_t i = 0; i < grid->columns; i++) {
		struct grid_cell cell =
			i < count ? row[i] : (struct grid_cell){0};

		if (!widths[i])
			continue;
		buf_puts(out, "| ");
		pad(out, cell.width, i < grid->labels ? 0 : widths[i]);
		buf_puts(out, cell.text);
		pad(out, cell.width, i < grid->labels ? widths[i] : 0);
		buf_putc(out, ' ');
	}
	buf_puts(out, "|\n");
	if (row != grid->cells.at)
		return;
	for (size_t i = 0; i < grid->columns; i++) {
		if (!widths[i])
			continue;
		buf_puts(out, "| ");
		for (size_t dash = 1; dash < widths[i]; dash++)
			buf_putc(out, '-');
		buf_puts(out, i < grid->labels ? "- " : ": ");
	}
	buf_puts(out, "|\n");
}

static void add_plain_row(struct buf *out, const struct grid *grid,
			  const struct grid_cell *row, size_t count,
			  const size_t *widths)
{
	size_t at = 0, start = 0;

	for (size_t i = 0; i < count; i++) {
		size_t slack = widths[i] - MIN(row[i].width, widths[i]);
		size_t place = i < grid->labels ? start : start + slack;

		if (!widths[i])
			continue;
		start += widths[i] + GAP;
		if (!*row[i].text)
			continue;
		if (at && at + GAP > place) {
			buf_putc(out, '\n');
			at = 0;
		}
		pad(out, at, place);
		buf_puts(out, row[i].text);
		at = place + row[i].width;
	}
	buf_putc(out, '\n');
}

static void write_caption(const struct grid *grid, struct str caption)
{
	struct buf clean = {0}, out = {0};

	if (!grid->markdown) {
		grid_paragraph(caption);
		return;
	}
	terminal_clean(&clean, caption);
	buf_puts(&out, "**");
	escape_markdown(&out, str_trim(buf_str(&clean)));
	buf_puts(&out, "**\n\n");
	output_write(buf_str(&out));
	buf_release(&clean);
	buf_release(&out);
}

void grid_write(struct grid *grid, const char *caption)
{
	size_t *widths = measure(grid);
	struct buf out = {0};

	if (widths)
		grid_gap();
	if (widths && caption)
		write_caption(grid, str_of(caption));
	for (size_t i = 0, end; widths && i < grid->cells.len; i = end) {
		for (end = i + 1;
		     end < grid->cells.len && grid->cells.at[end].column; end++)
			;
		(grid->markdown ? add_markdown_row : add_plain_row)(
			&out, grid, &grid->cells.at[i], end - i, widths);
	}
	output_write(buf_str(&out));
	for (size_t i = 0; i < grid->cells.len; i++)
		free(grid->cells.at[i].text);
	vec_release(&grid->cells);
	grid->column = grid->columns = 0;
	buf_release(&out);
	free(widths);
}

void grid_paragraph(struct str text)
{
	struct terminal terminal = {.width = GRID_WIDTH};

	terminal_begin(&terminal, "", "");
	terminal_put(&terminal, "", text);
	terminal_end(&terminal);
	terminal_release(&terminal);
}

void grid_gap(void)
{
	static bool started;

	if (started)
		output_write(STR("\n"));
	started = true;
}
