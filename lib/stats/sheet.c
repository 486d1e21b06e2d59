#include "stats/sheet.h"

#include <csv.h>

#define COLUMN_ID DIMENSION_COUNT
#define COLUMN_COUNT (COLUMN_ID + 1)

/* In lower case, without punctuation. An earlier name outranks a later one. */
static const char *const headings[COLUMN_COUNT] = {
	[DIMENSION_FACT] = "humanfact|fact|factcheck|supported",
	[DIMENSION_RELEVANCE] = "humanrelevance|relevance|relevant",
	[COLUMN_ID] = "pairid|id",
};

struct sheet {
	const char *file;
	sheet_take *take;
	void *context;

	bool has_header;
	size_t row, column; /* how far we have come, from 0 */
	struct {
		size_t at; /* NOT_FOUND for a column that the sheet lacks */
		size_t rank;
		struct buf cell;
	} columns[COLUMN_COUNT];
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

static void forget_headings(struct sheet *sheet)
{
	for (size_t i = 0; i < COLUMN_COUNT; i++)
		sheet->columns[i].at = sheet->columns[i].rank = NOT_FOUND;
}

static void on_cell(void *bytes, size_t length, void *context)
{
	struct sheet *sheet = context;
	struct str cell = {bytes, length};

	for (size_t i = 0; i < COLUMN_COUNT; i++) {
		size_t rank = sheet->has_header
				      ? NOT_FOUND
				      : heading_rank(cell, str_of(headings[i]));

		if (rank < sheet->columns[i].rank) {
			sheet->columns[i].rank = rank;
			sheet->columns[i].at = sheet->column;
		}
		if (sheet->has_header && sheet->columns[i].at == sheet->column)
			buf_add(&sheet->columns[i].cell, str_trim(cell));
	}
	sheet->column++;
}

/* Such as "1.23457E+15", which is all that is left of a hash of digits. */
static bool is_rounded_number(struct str id)
{
	return ascii_is_digit(str_at(id, 0)) &&
	       str_find(id, STR("E+")) != NOT_FOUND;
}

static void take_row(struct sheet *sheet)
{
	struct str id = buf_str(&sheet->columns[COLUMN_ID].cell);
	struct label label = LABEL_NONE;
	bool labelled = false;

	/* Sheets that were joined repeat their header. */
	if (heading_rank(id, str_of(headings[COLUMN_ID])) != NOT_FOUND)
		return;
	for (enum dimension d = 0; d < DIMENSION_COUNT; d++) {
		struct str word = buf_str(&sheet->columns[d].cell);

		if (!score_parse(word, &label.score[d]))
			diag_fail("%s: row %zu: %s is '%.*s'; expected 1, 0, "
				  "yes, no or nothing",
				  sheet->file, sheet->row + 1,
				  dimension_name(d),
				  STR_ARG(str_slice(word, 0, 40)));
		labelled |= label.score[d] != SCORE_NULL;
	}
	if (!labelled)
		return;
	if (!id.len)
		diag_fail("%s: row %zu: a label without an id", sheet->file,
			  sheet->row + 1);
	else if (is_rounded_number(id))
		diag_fail("%s: row %zu: the spreadsheet has rounded the id to "
			  "%.*s; import that column as text",
			  sheet->file, sheet->row + 1, STR_ARG(id));
	else
		sheet->take(sheet->context, str_from(id, str_starts(id, "'")),
			    label);
}

static void on_row(int terminator, void *context)
{
	struct sheet *sheet = context;

	(void)terminator;
	if (sheet->has_header)
		take_row(sheet);
	else if (sheet->columns[COLUMN_ID].at != NOT_FOUND &&
		 (sheet->columns[DIMENSION_FACT].at != NOT_FOUND ||
		  sheet->columns[DIMENSION_RELEVANCE].at != NOT_FOUND))
		sheet->has_header = true;
	else
		forget_headings(sheet);
	for (size_t i = 0; i < COLUMN_COUNT; i++)
		sheet->columns[i].cell.len = 0;
	sheet->column = 0;
	sheet->row++;
}

static void parse(struct sheet *sheet, struct str text, char separator)
{
	struct csv_parser parser;

	sheet->row = 0;
	forget_headings(sheet);
	csv_init(&parser, CSV_STRICT_FINI);
	csv_set_delim(&parser, (unsigned char)separator);
	/* No cell outgrows this, so the parser allocates once. */
	csv_set_blk_size(&parser, text.len + 1);
	if (csv_parse(&parser, text.ptr, text.len, on_cell, on_row, sheet) !=
	    text.len)
		diag_die("%s: %s", sheet->file,
			 csv_strerror(csv_error(&parser)));
	/* Strict only now, to refuse a quotation mark that is never closed. */
	csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
	if (csv_fini(&parser, on_cell, on_row, sheet) && sheet->has_header)
		diag_fail("%s: row %zu: a quotation mark is never closed",
			  sheet->file, sheet->row + 1);
	sheet->column = 0;
	csv_free(&parser);
}

void sheet_read(struct str text, const char *file, sheet_take *take,
		void *context)
{
	struct sheet sheet = {file, take, context};

	for (const char *separator = ",;\t|"; *separator && !sheet.has_header;
	     separator++)
		parse(&sheet, text, *separator);
	if (!sheet.has_header)
		diag_fail("%s: no labels: expected NDJSON, or CSV with the "
			  "columns 'id' and 'fact' or 'relevance'",
			  file);
	for (size_t i = 0; i < COLUMN_COUNT; i++)
		buf_release(&sheet.columns[i].cell);
}
