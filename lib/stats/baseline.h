/*
 * An earlier audit, to tell new findings from known ones:
 *
 *	signs |= outcome_signs(&pair) | baseline_signs(baseline, &pair);
 *	if (outcome_is_new(signs)) ...
 */
#ifndef CITE_STATS_BASELINE_H
#define CITE_STATS_BASELINE_H

#include "stats/outcome.h"

struct baseline;

/*
 * Reads judged records. What cannot be read is named through diag_fail().
 * Gives NULL for a NULL `path`, which the others accept. It is never freed.
 */
struct baseline *baseline_read(const char *path);

/* What the earlier audit made of this pair's sentence, found by `id`. */
unsigned baseline_signs(struct baseline *baseline, const struct pair *pair);

/* Says so if pairs were looked for, and the earlier audit has none of them. */
void baseline_note_misfit(const struct baseline *baseline);

#endif
