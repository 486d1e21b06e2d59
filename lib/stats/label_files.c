/* Reading labels; labels.c keeps them. */
#include "core/table.h"
#include "core/utf8.h"
#include "stats/labels.h"
#include "stats/object.h"

#define MAX_SHEET_MIB 256

/* A sheet that was turned into JSON has its scores beside the id. */
static void nest_scores(struct record *record)
{
	struct buf human = {0};

	for (enum dimension d = 0; d < DIMENSION_COUNT; d++) {
		const char *name = dimension_name(d);

		if (record_has(record, name) &&
		    record_kind(record, name) != JV_KIND_OBJECT) {
			object_raw(&human, name, record_raw(record, name));
			record_delete(record, name);
		}
	}
	object_close(&human);
	if (human.len > 1)
		record_set_raw(record, "human", buf_str(&human));
	buf_release(&human);
}

static void read_records(struct labels *labels, struct input *input)
{
	bool has_field = false;
	struct pair pair;

	for (struct record *record; (record = record_read(input));
	     record_free(record)) {
		if (!record_has(record, "human"))
			nest_scores(record);
		if (!record_raw(record, "human").len)
			continue;
		has_field = true;
		if (!pair_read(record, &pair) || !label_is_given(pair.human))
			continue;
		if (pair.id.len)
			labels_add(labels, pair.id, pair.human);
		else
			record_fail(record, "a label without an id");
	}
	if (!has_field)
		diag_fail("%s: no labels: no record has the field 'human'",
			  input->name);
}

/* A sheet's columns are the dimensions, then this. */
#define COLUMN_ID DIMENSION_COUNT

struct sheet {
	struct labels *labels;
	const char *file;
};

/* Such as "1.23457E+15", which is all that is left of a hash of digits. */
static bool is_rounded_number(struct str id)
{
	return ascii_is_digit(str_at(id, 0)) &&
	       str_find(id, STR("E+")) != NOT_FOUND;
}

static void take_row(void *context, const struct str *cells, size_t row)
{
	const struct sheet *sheet = context;
	struct str id = cells[COLUMN_ID];
	struct label label = LABEL_NONE;

	for (enum dimension d = 0; d < DIMENSION_COUNT; d++)
		if (!score_parse(cells[d], &label.score[d]))
			diag_fail("%s: row %zu: %s is '%.*s'; expected 1, 0, "
				  "yes, no or nothing",
				  sheet->file, row, dimension_name(d),
				  STR_ARG(utf8_head(cells[d], 40)));
	if (!label_is_given(label))
		return;
	if (!id.len)
		diag_fail("%s: row %zu: a label without an id", sheet->file,
			  row);
	else if (is_rounded_number(id))
		diag_fail("%s: row %zu: the spreadsheet has rounded the id to "
			  "%.*s; import that column as text",
			  sheet->file, row, STR_ARG(id));
	else /* An apostrophe is how our own sheet keeps an id as text. */
		labels_add(sheet->labels, str_from(id, str_starts(id, "'")),
			   label);
}

static void read_sheet(struct labels *labels, struct input *input)
{
	static const struct table table = {
		.headings =
			{
				[DIMENSION_FACT] =
					"humanfact|fact|factcheck|supported",
				[DIMENSION_RELEVANCE] =
					"humanrelevance|relevance|relevant",
				[COLUMN_ID] = "pairid|id",
			},
		.required = {1 << COLUMN_ID,
			     1 << DIMENSION_FACT | 1 << DIMENSION_RELEVANCE},
		.take = take_row,
	};
	size_t limit = (size_t)MAX_SHEET_MIB << 20;
	struct str text = input_peek(input, limit + 1);

	if (text.len > limit)
		diag_fail("%s: larger than the limit of %d MiB", input->name,
			  MAX_SHEET_MIB);
	else if (str_starts(text, "PK\3\4") ||
		 str_starts(text, "\xd0\xcf\x11\xe0"))
		diag_fail("%s: a workbook; save the sheet as CSV", input->name);
	else if (!table_read(&table, text, input->name,
			     &(struct sheet){labels, input->name}))
		diag_fail("%s: no labels: expected NDJSON, or CSV with the "
			  "columns 'id' and 'fact' or 'relevance'",
			  input->name);
}

static void read_file(struct labels *labels, const char *path)
{
	char *files[] = {(char *)path, NULL};
	struct input input;

	input_init(&input, files);
	if (input_next_file(&input)) {
		struct str first = str_trim(input_peek_line(&input));

		if (str_starts(first, "{") || str_starts(first, "[{") ||
		    str_is(first, "["))
			read_records(labels, &input);
		else if (first.len)
			read_sheet(labels, &input);
	}
	input_release(&input);
}

struct labels *labels_read(const char *const *paths, size_t count)
{
	if (!count)
		return NULL;

	struct labels *labels = xcalloc(1, sizeof(*labels));

	for (size_t i = 0; i < count; i++)
		read_file(labels, paths[i]);
	if (labels->changed)
		diag_note("labels that a later one reverses: %zu; the later "
			  "counts",
			  labels->changed);
	return labels;
}

struct labels *labels_of_judge(const char *path)
{
	if (!path)
		return NULL;

	struct labels *labels = xcalloc(1, sizeof(*labels));
	char *files[] = {(char *)path, NULL};
	struct input input;
	struct pair pair;

	input_init(&input, files);
	for (struct record *record; (record = pair_next(&input, &pair));
	     record_free(record))
		if (pair.id.len)
			labels_add(labels, pair.id,
				   (struct label){{pair.fact.score,
						   pair.relevance.score}});
	input_release(&input);
	return labels;
}
