/*
 * Reviewers' labels, by pair id. A file is NDJSON of `id` and `human`, as the
 * review page saves it, or CSV as a spreadsheet saves it; see
 * cite-calibrate(1). They last as long as the program.
 */
#ifndef CITE_STATS_LABELS_H
#define CITE_STATS_LABELS_H

#include "core/intern.h"
#include "stats/pair.h"

struct label_entry {
	int8_t score[DIMENSION_COUNT];
	bool used, shared;
	uint32_t report; /* part of the hash of the one that used it */
};

struct labels {
	struct intern ids;
	VEC(struct label_entry) entries; /* as `ids`, in the order read */
	size_t changed; /* scores that a later label reversed */
};

/*
 * Of two labels for one pair the later counts. What cannot be read is named
 * through diag_fail(). Gives NULL for no paths, and the others accept NULL.
 */
struct labels *labels_read(const char *const *paths, size_t count);

/* The scores in a file of judged records, as if they were labels. */
struct labels *labels_of_judge(const char *path);

void labels_add(struct labels *labels, struct str id, struct label label);

/* LABEL_NONE for a pair that has none. */
struct label labels_find(struct labels *labels, const struct pair *pair);

/* The same, with the pair's own `human` where that leaves a gap. */
struct label labels_or_own(struct labels *labels, const struct pair *pair);

/* Names labels that were found for no pair, or for those of several reports. */
void labels_note_misfits(const struct labels *labels);

/*
 * Puts a label in the judge's place. The answer becomes `reviewed`, and `sure`
 * if it fails. A label for `fact` also sets aside that pair's `joint`, and one
 * of 1 its `mismatch`.
 */
void label_overrule(struct label label, struct pair *pair);

#endif
