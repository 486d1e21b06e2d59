#include "present/grid.h"

#include <math.h>

#include "core/output.h"
#include "core/terminal.h"

#define GAP 2
#define MAX_COLUMNS 64

/* A wider cell does not widen the rest of its column. */
#define MAX_PADDED_WIDTH 40

/* Also what renderers would turn into a link, a mention or mathematics. */
static bool is_markup(struct str text, size_t at)
{
	if (text.ptr[at] == '_')
		return !ascii_is_alnum(str_at(text, at - 1)) ||
		       !ascii_is_alnum(str_at(text, at + 1));
	return strchr("\\`*[]<>|&~$@#", text.ptr[at]) ||
	       str_starts(str_from(text, at), "://") ||
	       (at >= 3 && str_starts_nocase(str_from(text, at - 3), "www."));
}

static void add_harmless(struct buf *out, struct str text, bool markdown)
{
	struct buf clean = {0};

	terminal_clean(&clean, text);
	for (size_t i = 0; i < clean.len; i++) {
		if (markdown && is_markup(buf_str(&clean), i))
			buf_putc(out, '\\');
		buf_putc(out, clean.ptr[i]);
	}
	buf_release(&clean);
}

void grid_text(struct grid *grid, struct str text)
{
	buf_putc(&grid->text, '\t');
	add_harmless(&grid->text, text, grid->markdown);
}

double grid_as_percent(double rate)
{
	return rate > 0 && rate < 1 ? fmin(fmax(100 * rate, 0.1), 99.9)
				    : 100 * rate;
}

void grid_percent(struct grid *grid, double rate)
{
	if (isnan(rate))
		grid_text(grid, STR(""));
	else
		grid_printf(grid, "%.1f%%", grid_as_percent(rate));
}

/* Takes the first row off `rest`, for str_cut() to take its cells. */
static struct str cut_row(struct str *rest)
{
	return str_from(str_cut(rest, '\n'), 1);
}

static void widen(const struct grid *grid, size_t *widths, struct str row,
		  bool is_header)
{
	for (size_t i = 0; i < MAX_COLUMNS && row.len; i++) {
		struct str cell = str_cut(&row, '\t');
		size_t width = MIN(terminal_width(cell), MAX_PADDED_WIDTH);

		if (!cell.len || (is_header && !widths[i]) ||
		    (grid->zero_is_nothing && i >= grid->labels &&
		     str_is(cell, "0")))
			continue;
		width = MAX(width, grid->markdown ? strlen("--:") : 1);
		widths[i] = MAX(widths[i], width);
	}
}

/* 0 for a column that is left out. False where the whole table is. */
static bool measure(const struct grid *grid, size_t *widths)
{
	struct str rest = buf_str(&grid->text), header = cut_row(&rest);
	size_t total = 0;
	bool has_figures = false;

	while (rest.len)
		widen(grid, widths, cut_row(&rest), false);
	widen(grid, widths, header, true);
	for (size_t i = 0; i < MAX_COLUMNS; i++) {
		total += widths[i] ? widths[i] + GAP : 0;
		has_figures |= widths[i] && i >= grid->labels;
	}
	/* Labels give way to figures, and then stand on a line of their own. */
	for (size_t i = 0; i < grid->labels && !grid->markdown; i++)
		for (; total > GRID_WIDTH + GAP && widths[i] > 1; total--)
			widths[i]--;
	return has_figures;
}

static void repeat(struct buf *out, char c, size_t count)
{
	memset(buf_reserve(out, count), c, count);
	out->len += count;
}

/* With a NULL `row.ptr`, the rule under the header. */
static void add_markdown_row(struct buf *out, const struct grid *grid,
			     const size_t *widths, struct str row)
{
	for (size_t i = 0; i < MAX_COLUMNS; i++) {
		struct str cell = str_cut(&row, '\t');
		size_t slack = widths[i] - MIN(terminal_width(cell), widths[i]);
		bool is_label = i < grid->labels;

		if (!widths[i])
			continue;
		buf_puts(out, "| ");
		if (row.ptr) {
			repeat(out, ' ', is_label ? 0 : slack);
			buf_add(out, cell);
			repeat(out, ' ', is_label ? slack + 1 : 1);
		} else {
			repeat(out, '-', widths[i] - 1);
			buf_puts(out, is_label ? "- " : ": ");
		}
	}
	buf_puts(out, "|\n");
}

static void add_plain_row(struct buf *out, const struct grid *grid,
			  const size_t *widths, struct str row)
{
	for (size_t i = 0, at = 0, start = 0; i < MAX_COLUMNS; i++) {
		struct str cell = str_cut(&row, '\t');
		size_t width = terminal_width(cell), place = start;

		start += widths[i] ? widths[i] + GAP : 0;
		if (!widths[i] || !cell.len)
			continue;
		if (i >= grid->labels)
			place += widths[i] - MIN(width, widths[i]);
		if (at && at + GAP > place) {
			buf_putc(out, '\n');
			at = 0;
		}
		repeat(out, ' ', place - at);
		buf_add(out, cell);
		at = place + width;
	}
	buf_putc(out, '\n');
}

static void write_table(const struct grid *grid, const size_t *widths,
			struct str caption)
{
	struct str rest = buf_str(&grid->text);
	struct buf out = {0};

	grid_gap();
	if (caption.len && grid->markdown) {
		buf_puts(&out, "**");
		add_harmless(&out, str_trim(caption), true);
		buf_puts(&out, "**\n\n");
	} else if (caption.len) {
		grid_paragraph(caption);
	}
	for (bool is_header = true; rest.len; is_header = false) {
		(grid->markdown ? add_markdown_row : add_plain_row)(
			&out, grid, widths, cut_row(&rest));
		if (grid->markdown && is_header)
			add_markdown_row(&out, grid, widths, (struct str){0});
		output_write(buf_str(&out));
		out.len = 0;
	}
	buf_release(&out);
}

void grid_write(struct grid *grid, struct str caption)
{
	size_t widths[MAX_COLUMNS] = {0};

	if (measure(grid, widths))
		write_table(grid, widths, caption);
	buf_release(&grid->text);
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
