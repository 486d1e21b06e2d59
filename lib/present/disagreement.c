#include <math.h>

#include "core/json.h"
#include "present/present.h"

static void write_record(const char *field, struct record *record,
			 struct label reference)
{
	jv scores = record_get(record, field);

	if (jv_get_kind(scores) != JV_KIND_OBJECT) {
		jv_free(scores);
		scores = jv_object();
	}
	for (enum dimension d = 0; d < DIMENSION_COUNT; d++)
		if (reference.score[d] != SCORE_NULL)
			json_set(&scores, dimension_name(d),
				 jv_number(reference.score[d]));
	record_set(record, field, scores);
	record_write(record);
}

static void export_row(struct disagreements *list, struct record *record,
		       const struct pair *pair, enum dimension d)
{
	const struct answer *answer = pair_answer(pair, d);
	const char *reason =
		d == DIMENSION_FACT ? "fact.reason" : "relevance.reason";
	struct buf row = {0};

	object_text(&row, "id", pair->id);
	object_text(&row, "dimension", str_of(dimension_name(d)));
	object_number(&row, "judge", answer->score);
	object_number(&row, reference_name(list->reference), !answer->score);
	object_number(&row, "p", answer->p);
	object_text(&row, "claim", record_string(record, "claim"));
	object_text(&row, "url", pair->url);
	object_text(&row, "reason", record_string(record, reason));
	export_object(list->format, &row);
}

static void show(struct disagreements *list, struct record *record,
		 const struct pair *pair, enum dimension d)
{
	const struct answer *answer = pair_answer(pair, d);
	struct str claim = record_string(record, "claim");
	struct grid *grid = &list->grid;
	struct buf text = {0};

	if (list->format == FORMAT_TABLE)
		buf_printf(&text, "%.*s ", STR_ARG(pair->id));
	buf_printf(&text, "%s: judge %d", dimension_name(d), answer->score);
	if (!isnan(answer->p))
		buf_printf(&text, " (p %.2f)", answer->p);
	buf_printf(&text, ", %s %d", reference_name(list->reference),
		   !answer->score);
	if (list->format == FORMAT_TABLE) {
		grid_gap();
		grid_paragraph(buf_str(&text));
		grid_paragraph(claim);
	} else {
		if (!grid->text.len) {
			*grid = (struct grid){.markdown = true, .labels = 2};
			grid_printf(grid, "id\tclaim\tscores");
		}
		grid_row(grid);
		grid_text(grid, pair->id);
		grid_text(grid, claim);
		grid_text(grid, buf_str(&text));
	}
	buf_release(&text);
}

void disagreements_add(struct disagreements *list, struct record *record,
		       const struct pair *pair, struct label reference)
{
	for (enum dimension d = 0; d < DIMENSION_COUNT; d++) {
		if (reference.score[d] == SCORE_NULL ||
		    pair_answer(pair, d)->score != !reference.score[d])
			continue;
		if (list->format == FORMAT_JSON) {
			write_record(reference_name(list->reference), record,
				     reference);
			return;
		}
		if (list->format == FORMAT_CSV)
			export_row(list, record, pair, d);
		else
			show(list, record, pair, d);
	}
}
