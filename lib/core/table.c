#include "core/table.h"

#include <csv.h>

#include "core/buf.h"

/* For a table of one column, whose cells may hold commas without quotes. */
#define NO_SEPARATOR '\x1f'

struct reader {
	const struct table *table;
	void *context;

	size_t header_width; /* 0 until the header is found */
	size_t header_row;
	bool taking, after_cr;
	size_t row, column; /* how far we have come, from 0 */
	struct {
		size_t at; /* NOT_FOUND for a column that the file lacks */
		size_t rank;
		size_t twin; /* a later column that ranks the same, or 0 */
		struct buf cell;
	} columns[TABLE_MAX_COLUMNS];
};

/* Where the cell stands among `names`, or NOT_FOUND. It may end in "(1/0)". */
static size_t heading_rank(struct str cell, struct str names)
{
	char letters[16];
	size_t length = 0;

	cell = str_cut(&cell, '(');
	for (size_t i = 0; i < cell.len && length < sizeof(letters); i++)
		if (ascii_is_alnum(cell.ptr[i]))
			letters[length++] = ascii_lower(cell.ptr[i]);
	for (size_t rank = 0; names.len; rank++)
		if (str_equal(str_cut(&names, '|'),
			      (struct str){letters, length}))
			return rank;
	return NOT_FOUND;
}

static size_t rank_in(const struct reader *reader, size_t column,
		      struct str cell)
{
	return heading_rank(cell, str_of(reader->table->headings[column]));
}

static void forget_headings(struct reader *reader)
{
	for (size_t i = 0; i < TABLE_MAX_COLUMNS; i++)
		reader->columns[i].at = reader->columns[i].rank = NOT_FOUND;
}

static void on_cell(void *bytes, size_t length, void *context)
{
	struct reader *reader = context;
	struct str cell = {bytes, length};

	for (size_t i = 0; i < TABLE_MAX_COLUMNS; i++) {
		size_t rank = reader->header_width ? NOT_FOUND
						   : rank_in(reader, i, cell);

		if (rank < reader->columns[i].rank) {
			reader->columns[i].rank = rank;
			reader->columns[i].at = reader->column;
			reader->columns[i].twin = 0;
		} else if (rank != NOT_FOUND &&
			   rank == reader->columns[i].rank) {
			reader->columns[i].twin = reader->column;
		}
		if (reader->header_width &&
		    reader->columns[i].at == reader->column)
			buf_add(&reader->columns[i].cell, str_trim(cell));
	}
	reader->column++;
}

static bool is_header(const struct reader *reader)
{
	unsigned found = 0;

	for (size_t i = 0; i < TABLE_MAX_COLUMNS; i++)
		found |= (unsigned)(reader->columns[i].at != NOT_FOUND) << i;
	for (size_t i = 0; i < COUNT(reader->table->required); i++)
		if (reader->table->required[i] &&
		    !(reader->table->required[i] & found))
			return false;
	return true;
}

/* Empty rows are passed over, as is the header that joined files repeat. */
static void take_row(struct reader *reader)
{
	struct str cells[TABLE_MAX_COLUMNS];
	bool has_data = false;

	for (size_t i = 0; i < TABLE_MAX_COLUMNS; i++) {
		cells[i] = buf_str(&reader->columns[i].cell);
		has_data |= cells[i].len &&
			    rank_in(reader, i, cells[i]) == NOT_FOUND;
	}
	if (has_data && reader->taking)
		reader->table->take(reader->context, cells, reader->row + 1);
}

static void on_row(int terminator, void *context)
{
	struct reader *reader = context;
	bool ends_crlf =
		terminator == '\n' && reader->after_cr && !reader->column;

	reader->after_cr = terminator == '\r';
	if (ends_crlf)
		return;
	if (reader->header_width) {
		take_row(reader);
	} else if (is_header(reader)) {
		reader->header_width = reader->column;
		reader->header_row = reader->row;
	} else {
		forget_headings(reader);
	}
	for (size_t i = 0; i < TABLE_MAX_COLUMNS; i++)
		reader->columns[i].cell.len = 0;
	reader->column = 0;
	reader->row++;
}

/* False where a quotation mark is never closed. */
static bool parse(struct reader *reader, struct str text, char separator)
{
	struct csv_parser parser;

	reader->row = reader->column = reader->header_width = 0;
	forget_headings(reader);
	reader->after_cr = false;
	/* Blank lines are rows too, as a spreadsheet numbers them. */
	csv_init(&parser, CSV_REPALL_NL);
	csv_set_delim(&parser, (unsigned char)separator);
	/* No cell outgrows this, so the parser allocates once. */
	csv_set_blk_size(&parser, text.len + 1);
	if (csv_parse(&parser, text.ptr, text.len, on_cell, on_row, reader) !=
	    text.len)
		diag_die("%s", csv_strerror(csv_error(&parser)));
	/* Strict only now, since a stray mark inside a cell is harmless. */
	csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);

	bool closed = csv_fini(&parser, on_cell, on_row, reader) == 0;

	csv_free(&parser);
	for (size_t i = 0; i < TABLE_MAX_COLUMNS; i++)
		buf_release(&reader->columns[i].cell);
	return closed;
}

/* The one that gives the earliest header, and the widest there; or 0. */
static char find_separator(struct reader *reader, struct str text)
{
	size_t earliest = SIZE_MAX, widest = 0;
	char best = 0;

	for (const char *separator = ",;\t|"; *separator; separator++) {
		parse(reader, text, *separator);
		if (!reader->header_width || reader->header_row > earliest)
			continue;
		if (reader->header_row < earliest ||
		    reader->header_width > widest) {
			earliest = reader->header_row;
			widest = reader->header_width;
			best = *separator;
		}
	}
	return (char)(widest == 1 ? NO_SEPARATOR : best);
}

bool table_read(const struct table *table, struct str text, const char *file,
		void *context)
{
	struct reader reader = {table, context};
	char separator = find_separator(&reader, text);

	reader.taking = true;
	if (separator && !parse(&reader, text, separator))
		diag_fail("%s: row %zu: a quotation mark is never closed", file,
			  reader.row + 1);
	for (size_t i = 0; separator && i < TABLE_MAX_COLUMNS; i++)
		if (reader.columns[i].at != NOT_FOUND && reader.columns[i].twin)
			diag_fail("%s: columns %zu and %zu have the same "
				  "heading, "
				  "and only the first was read; rename one",
				  file, reader.columns[i].at + 1,
				  reader.columns[i].twin + 1);
	return separator;
}
