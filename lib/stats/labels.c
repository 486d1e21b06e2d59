#include "stats/labels.h"

#include <ctype.h>
#include <math.h>

#define ID_DIGITS 16

/* An id of ours is a hash, and the same in upper case. */
static struct str folded(struct str id, char copy[static ID_DIGITS])
{
	for (size_t i = 0; i < ID_DIGITS; i++) {
		if (id.len != ID_DIGITS || !isxdigit((unsigned char)id.ptr[i]))
			return id;
		copy[i] = ascii_lower(id.ptr[i]);
	}
	return (struct str){copy, ID_DIGITS};
}

void labels_add(struct labels *labels, struct str id, struct label label)
{
	size_t number =
		intern_add(&labels->ids, folded(id, (char[ID_DIGITS]){0}));

	if (number == labels->entries.len)
		vec_push(&labels->entries,
			 (struct label_entry){{SCORE_NULL, SCORE_NULL}});
	for (enum dimension d = 0; d < DIMENSION_COUNT; d++) {
		int8_t *score = &labels->entries.at[number].score[d];

		if (label.score[d] == SCORE_NULL)
			continue;
		labels->changed += *score == !label.score[d];
		*score = (int8_t)label.score[d];
	}
}

struct label labels_find(struct labels *labels, const struct pair *pair)
{
	size_t number =
		labels ? intern_find(&labels->ids,
				     folded(pair->id, (char[ID_DIGITS]){0}))
		       : NOT_FOUND;

	if (number == NOT_FOUND)
		return LABEL_NONE;

	struct label_entry *entry = &labels->entries.at[number];

	entry->shared |= entry->used && entry->report != (uint32_t)pair->report;
	entry->report = (uint32_t)pair->report;
	entry->used = true;
	return (struct label){{entry->score[DIMENSION_FACT],
			       entry->score[DIMENSION_RELEVANCE]}};
}

struct label labels_or_own(struct labels *labels, const struct pair *pair)
{
	struct label label = labels_find(labels, pair);

	for (enum dimension d = 0; d < DIMENSION_COUNT; d++)
		if (label.score[d] == SCORE_NULL)
			label.score[d] = pair->human.score[d];
	return label;
}

void labels_note_misfits(const struct labels *labels)
{
	size_t unused = 0, first_unused = 0, shared = 0;

	for (size_t i = labels ? labels->entries.len : 0; i--;) {
		shared += labels->entries.at[i].shared;
		if (!labels->entries.at[i].used) {
			unused++;
			first_unused = i;
		}
	}
	if (unused)
		diag_note("no pair has the id of %zu of the %zu labels, such "
			  "as '%.*s'",
			  unused, labels->entries.len,
			  STR_ARG(intern_key(&labels->ids, first_unused)));
	if (shared)
		diag_note("labels whose id is in several reports: %zu; tell "
			  "those apart with cite-extract --meta model=NAME",
			  shared);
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
