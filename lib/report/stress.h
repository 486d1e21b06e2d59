/* Finding the words to stress in a claim or a quote. */
#ifndef CITE_REPORT_STRESS_H
#define CITE_REPORT_STRESS_H

#include "core/str.h"

/*
 * Moves `rest` past the next of `words` that stands whole in it, in any letter
 * case. Returns what came before and sets `word`, which is empty at the end.
 * Each of `words` is terminated.
 */
struct str stress_cut(struct str *rest, struct str words, struct str *word);

#endif
