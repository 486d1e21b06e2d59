/* A table's claims, which are its cells. */
#ifndef CITE_MARKDOWN_ROWS_H
#define CITE_MARKDOWN_ROWS_H

#include "markdown/collector.h"

/* A cell that only cites does so for the other cells of its row. */
void rows_read(struct collector *collector, const struct line *row,
	       bool is_header);

#endif
