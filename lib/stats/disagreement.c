#include "stats/disagreement.h"

#include <math.h>

#include "core/json.h"
#include "core/utf8.h"

static bool differs(const struct pair *pair, struct label reference,
		    enum dimension d)
{
	return reference.score[d] != SCORE_NULL &&
	       pair_answer(pair, d)->score == !reference.score[d];
}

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
	struct record *row = record_new();

	record_set_string(row, "id", pair->id);
	record_set_string(row, "dimension", str_of(dimension_name(d)));
	record_set(row, "judge", jv_number(answer->score));
	record_set(row, list->field, jv_number(!answer->score));
	record_set(row, "p", json_of_rounded(answer->p, 6));
	record_set_string(row, "claim", record_string(record, "claim"));
	record_set_string(row, "url", pair->url);
	record_set_string(row, "reason",
			  record_string(record, d == DIMENSION_FACT
							? "fact.reason"
							: "relevance.reason"));
	export_record(&list->exporter, row);
}

static void add_row(struct disagreements *list, struct record *record,
		    const struct pair *pair, enum dimension d)
{
	const struct answer *answer = pair_answer(pair, d);
	struct grid *grid = &list->grid;
	struct str claim = record_string(record, "claim");
	struct str shown = utf8_head(claim, GRID_WIDTH - strlen("..."));
	char *text = xasprintf("%.*s%s", STR_ARG(shown),
			       shown.len < claim.len ? "..." : "");
	char *id = str_dup(pair->id);

	if (!grid->cells.len) {
		*grid = (struct grid){list->exporter.format == FORMAT_MARKDOWN,
				      1};
		grid_words(grid, "claim|id|dimension|p|judge");
		grid_text(grid, list->field);
	}
	grid_row(grid);
	grid_text(grid, text);
	grid_text(grid, id);
	grid_text(grid, dimension_name(d));
	if (isnan(answer->p))
		grid_text(grid, "");
	else
		grid_printf(grid, "%.2f", answer->p);
	grid_printf(grid, "%d", answer->score);
	grid_printf(grid, "%d", !answer->score);
	free(text);
	free(id);
}

void disagreements_add(struct disagreements *list, struct record *record,
		       const struct pair *pair, struct label reference)
{
	for (enum dimension d = 0; d < DIMENSION_COUNT; d++) {
		if (!differs(pair, reference, d))
			continue;
		if (list->exporter.format == FORMAT_JSON) {
			write_record(list->field, record, reference);
			return;
		}
		if (list->exporter.format == FORMAT_CSV)
			export_row(list, record, pair, d);
		else
			add_row(list, record, pair, d);
	}
}

void disagreements_finish(struct disagreements *list)
{
	grid_write(&list->grid, NULL);
}
