#include "report/sentence.h"

/* "No" in a table tells a reader nothing without its row and column. */
static void read_claim(struct buf *claim, struct record *record)
{
	struct str row = record_string(record, "cell.row");
	struct str column = record_string(record, "cell.column");

	claim->len = 0;
	if (row.len || column.len)
		buf_printf(claim, "%.*s%s%.*s: ", STR_ARG(row),
			   row.len && column.len ? ", " : "", STR_ARG(column));
	buf_add(claim, record_string(record, "claim"));
}

static void add_citation(struct sentence *sentence, struct record *record,
			 struct labels *labels)
{
	struct pair pair;

	pair_read(record, &pair);
	label_overrule(labels_find(labels, &pair), &pair);
	sentence->context.len = 0;
	buf_add(&sentence->context, record_string(record, "context"));
	if (pair.joint.score != SCORE_NULL && !sentence->joint.reason.len) {
		opinion_release(&sentence->joint);
		sentence->joint = opinion_read(record_raw(record, "joint"));
	}
	vec_push(&sentence->citations, citation_read(record, &pair));
}

static int compare(const void *left, const void *right, void *order)
{
	const struct citation *a = left, *b = right;
	int by_marker = strverscmp(a->order, b->order);
	int by_finding = finding_compare(a->finding, b->finding);

	if (*(enum order *)order == AS_WRITTEN)
		return by_marker ? by_marker : by_finding;
	return by_finding ? by_finding : by_marker;
}

static void settle_citations(struct sentence *sentence, enum order order)
{
	struct citation *at = sentence->citations.at;
	size_t kept = 1;

	qsort_r(at, sentence->citations.len, sizeof(*at), compare, &order);
	for (size_t i = 1; i < sentence->citations.len; i++) {
		if (compare(&at[kept - 1], &at[i], &order))
			at[kept++] = at[i];
		else
			citation_release(&at[i]);
	}
	sentence->citations.len = kept;
}

struct sentence sentence_read(const struct audit *audit,
			      const struct audit_sentence *which,
			      enum order order)
{
	struct sentence sentence = {0};
	struct pile pile = which->records;

	for (struct record *record;
	     (record = spool_pop(&audit->spool, &pile));) {
		read_claim(&sentence.claim, record);
		if (which->finding.kind == KIND_UNCITED)
			record_free(record);
		else
			add_citation(&sentence, record, audit->labels);
	}
	if (sentence.citations.len)
		settle_citations(&sentence, order);
	return sentence;
}

void sentence_release(struct sentence *sentence)
{
	for (size_t i = 0; i < sentence->citations.len; i++)
		citation_release(&sentence->citations.at[i]);
	vec_release(&sentence->citations);
	opinion_release(&sentence->joint);
	buf_release(&sentence->claim);
	buf_release(&sentence->context);
}
