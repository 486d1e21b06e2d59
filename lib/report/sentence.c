#include "report/sentence.h"

/* "No" in a table tells a reader nothing without its row and column. */
static struct str claim_of(struct record *record)
{
	struct str row = record_string(record, "cell.row");
	struct str column = record_string(record, "cell.column");
	struct buf claim = {0};

	if (row.len || column.len)
		buf_printf(&claim, "%.*s%s%.*s: ", STR_ARG(row),
			   row.len && column.len ? ", " : "", STR_ARG(column));
	buf_add(&claim, record_string(record, "claim"));
	return record_keep(record, &claim);
}

static void add_citation(struct sentence *sentence, struct record *record,
			 struct labels *labels)
{
	struct pair pair;

	pair_read(record, &pair);
	label_overrule(labels_find(labels, &pair), &pair);
	sentence->context = record_string(record, "context");
	if (pair.joint.score != SCORE_NULL && !sentence->joint.reason.len)
		sentence->joint = opinion_read(record, "joint");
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
	for (size_t i = 1; i < sentence->citations.len; i++)
		if (compare(&at[kept - 1], &at[i], &order))
			at[kept++] = at[i];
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
		vec_push(&sentence.records, record);
		if (!pile.end) /* the first that came */
			sentence.claim = claim_of(record);
		if (which->finding.kind != KIND_UNCITED)
			add_citation(&sentence, record, audit->labels);
	}
	if (sentence.citations.len)
		settle_citations(&sentence, order);
	return sentence;
}

void sentence_release(struct sentence *sentence)
{
	for (size_t i = 0; i < sentence->records.len; i++)
		record_free(sentence->records.at[i]);
	vec_release(&sentence->records);
	vec_release(&sentence->citations);
}
