/* What the readers of paragraphs and of tables share while they add claims. */
#ifndef CITE_MARKDOWN_COLLECTOR_H
#define CITE_MARKDOWN_COLLECTOR_H

#include "markdown/outline.h"
#include "markdown/passage.h"

struct column {
	struct span header;
	bool has_sources;
};

struct collector {
	struct extraction *extraction;
	struct document *document;
	struct outline outline;
	struct passage passage;
	struct buf words;
	VEC(struct column) columns;
	size_t list; /* of sources, for the current line */
	size_t paragraph_count;
	struct span last_sentence; /* of the paragraph just before */
	size_t first_of_block;	   /* the first claim of a list or a table */
	bool in_block;
};

/* Adds that part of the text to the strings, as a person would read it. */
struct span collector_keep_words(struct collector *collector, struct span part);

/*
 * Adds the sentences of `part` under `scope`, the first of them following the
 * string `before`. Returns the text of the last.
 */
struct span collector_add(struct collector *collector, struct span part,
			  struct scope scope, struct span before);

/* Adds to the last claim's own citations. There must be one. */
void collector_cite_last(struct collector *collector, struct span citations);

/* For the uncited claims from `first` on or, without any, for the last. */
void collector_cite_since(struct collector *collector, size_t first,
			  struct span citations);

#endif
