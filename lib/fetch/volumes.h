/* Passages from a text so long that an index of it would take gigabytes. */
#ifndef CITE_FETCH_VOLUMES_H
#define CITE_FETCH_VOLUMES_H

#include "text/passages.h"

/*
 * As passages_choose(), in little memory but indexing anew each time: it picks
 * from each volume of the text in turn, and then from those picks.
 */
void volumes_choose(struct str text, const struct passage_query *query,
		    size_t max_chars, struct spans *chosen);

#endif
