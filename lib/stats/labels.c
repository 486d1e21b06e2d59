#include "stats/labels.h"

#include <math.h>

#include "core/intern.h"
#include "core/table.h"
#include "core/utf8.h"

#define MAX_SHEET_MIB 256

struct entry {
	struct label label;
	bool used;
};

struct labels {
	struct intern ids;
	VEC(struct entry) entries;
	size_t changed; /* scores that a later label reversed */
};

static void add(struct labels *labels, struct str id, struct label label)
{
	size_t number = intern_add(&labels->ids, id);

	if (number == labels->entries.len)
		vec_push(&labels->entries, (struct entry){LABEL_NONE});
	for (enum dimension d = 0; d < DIMENSION_COUNT; d++) {
		int *score = &labels->entries.at[number].label.score[d];

		if (label.score[d] == SCORE_NULL)
			continue;
		labels->changed += *score == !label.score[d];
		*score = label.score[d];
	}
}

static void read_records(struct labels *labels, struct input *input)
{
	struct pair pair;
	bool has_field = false;

	for (struct record *record; (record = pair_next(input, &pair));
	     record_free(record)) {
		has_field |= record_raw(record, "human").len > 0;
		if (!label_is_given(pair.human))
			continue;
		if (pair.id.len)
			add(labels, pair.id, pair.human);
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
		add(sheet->labels, str_from(id, str_starts(id, "'")), label);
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
			add(labels, pair.id,
			    (struct label){
				    {pair.fact.score, pair.relevance.score}});
	input_release(&input);
	return labels;
}

void labels_free(struct labels *labels)
{
	if (!labels)
		return;
	intern_release(&labels->ids);
	vec_release(&labels->entries);
	free(labels);
}

size_t labels_count(const struct labels *labels)
{
	return labels ? labels->entries.len : 0;
}

struct label labels_at(const struct labels *labels, size_t index,
		       struct str *id)
{
	*id = intern_key(&labels->ids, index);
	return labels->entries.at[index].label;
}

struct label labels_find(struct labels *labels, struct str id)
{
	size_t number = labels ? intern_find(&labels->ids, id) : NOT_FOUND;

	if (number == NOT_FOUND)
		return LABEL_NONE;
	labels->entries.at[number].used = true;
	return labels->entries.at[number].label;
}

struct label labels_or_own(struct labels *labels, const struct pair *pair)
{
	struct label label = labels_find(labels, pair->id);

	for (enum dimension d = 0; d < DIMENSION_COUNT; d++)
		if (label.score[d] == SCORE_NULL)
			label.score[d] = pair->human.score[d];
	return label;
}

void labels_note_unused(const struct labels *labels)
{
	size_t unused = 0, first = 0;

	for (size_t i = labels_count(labels); i--;) {
		if (!labels->entries.at[i].used) {
			unused++;
			first = i;
		}
	}
	if (unused)
		diag_note("no pair has the id of %zu of the %zu labels, such "
			  "as '%.*s'",
			  unused, labels->entries.len,
			  STR_ARG(intern_key(&labels->ids, first)));
}

static void overrule(struct answer *answer, int score)
{
	if (score == SCORE_NULL)
		return;
	if (score != answer->score)
		answer->verdict =
			score ? VERDICT_SUPPORTED : VERDICT_UNSUPPORTED;
	answer->score = score;
	answer->sure = !score;
	answer->reviewed = true;
}

void label_overrule(struct label label, struct pair *pair)
{
	overrule(&pair->fact, label.score[DIMENSION_FACT]);
	overrule(&pair->relevance, label.score[DIMENSION_RELEVANCE]);
	if (pair->fact.reviewed) {
		pair->joint = (struct answer){.score = SCORE_NULL, .p = NAN};
		pair->mismatch &= !pair->fact.score;
	}
}
