/* What the readers of paragraphs and of tables share while they add claims. */
#ifndef CITE_MARKDOWN_COLLECTOR_H
#define CITE_MARKDOWN_COLLECTOR_H

#include "markdown/extraction.h"
#include "markdown/passage.h"

/* A scope ends where one of the same rank or a lower one begins. */
enum rank {
	RANK_REPORT, /* then the six levels of headings */
	RANK_WORK = 7,
	RANK_BOLD_HEADING,
	RANK_PLAIN_HEADING,
	RANK_PARAGRAPH, /* then each depth of lists */
};

/* What a sentence stands under: a heading, a named work, a lead-in, an item. */
struct scope {
	size_t rank;
	size_t context;	  /* for what stands under it */
	struct span work; /* the citations of the work that it describes */
	size_t first_claim;
	struct headers cell;
};

struct column {
	struct span header;
	bool has_sources;
};

struct collector {
	struct extraction *extraction;
	struct document *document;
	VEC(struct scope) scopes;
	struct passage passage;
	VEC(struct column) columns;
	size_t list; /* of sources, for the current line */
	size_t paragraph_count;
	struct span last_sentence; /* of the paragraph just before */
	size_t first_of_block;	   /* the first claim of a list or a table */
	bool in_block;
};

/* Begins a scope with its parent's context and work, and borrows it. */
struct scope *scope_open(struct collector *collector, size_t rank);

/* Ends the scopes of this rank and above, and borrows the innermost other. */
struct scope *scope_close(struct collector *collector, size_t rank);

/* Adds one of the document's strings to the scope's context. */
void scope_add(struct collector *collector, struct scope *scope,
	       struct span text);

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

/* Appends the token's citations. */
void resolve_token(struct collector *collector, const struct token *token,
		   bool closing);

/* The same for every token in that part of the text. Returns their indices. */
struct span resolve_part(struct collector *collector, struct span part);

/* Both runs of citations as one, which is copied only if it must be. */
struct span resolve_join(struct extraction *extraction, struct span first,
			 struct span second);

/* Adds a row's cells. One that only cites does so for the others. */
void rows_read(struct collector *collector, const struct line *row);

#endif
