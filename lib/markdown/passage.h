/* A paragraph or a cell, as sentences with the citations lifted out. */
#ifndef CITE_MARKDOWN_PASSAGE_H
#define CITE_MARKDOWN_PASSAGE_H

#include "markdown/document.h"

/* A token, and where it stood in the passage's text. */
struct site {
	const struct token *token;
	size_t at;
	bool closing; /* nothing but punctuation follows in its sentence */
};

struct sentence {
	struct span text;   /* in the passage's */
	struct span source; /* in the report, with its markers */
	struct span sites;  /* indices */
	bool is_label;	    /* a run-in heading, in bold */
};

/* All zeroes is ready for use, and it may be used again. */
struct passage {
	struct traced text;
	VEC(struct site) sites;
	VEC(struct sentence) sentences;
};

/*
 * Reads `part` of the document's text. Markers go, with the parentheses and
 * pointers around them; a link's words stay where the grammar needs them.
 * There are no sentences where there are no words, but there may be sites.
 */
void passage_read(struct passage *passage, const struct document *document,
		  struct span part);

/* Sets `sentences`, from `text` and `sites`. */
void passage_split(struct passage *passage);

void passage_release(struct passage *passage);

#endif
