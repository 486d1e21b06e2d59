#ifndef CITE_MARKDOWN_FIGURES_H
#define CITE_MARKDOWN_FIGURES_H

#include "core/str.h"

/* Whether it has an amount in digits: not a date, a name or an ordinal. */
bool states_figure(struct str sentence);

#endif
