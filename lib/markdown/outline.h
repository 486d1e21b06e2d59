/* What a sentence stands under: headings, a named work, lead-ins, items. */
#ifndef CITE_MARKDOWN_OUTLINE_H
#define CITE_MARKDOWN_OUTLINE_H

#include "markdown/extraction.h"

/* A scope ends where one of the same rank or a lower one begins. */
enum rank {
	RANK_REPORT, /* then the six levels of headings */
	RANK_WORK = 7,
	RANK_BOLD_HEADING,
	RANK_PLAIN_HEADING,
	RANK_PARAGRAPH, /* then each depth of lists */
};

struct scope {
	size_t rank;
	size_t context;	  /* for what stands under it */
	struct span work; /* the citations of the work that it describes */
	size_t first_claim;
	struct headers cell;
};

struct outline {
	struct extraction *extraction;
	VEC(struct scope) scopes;
};

/* Begins a scope with its parent's context and work, and borrows it. */
struct scope *outline_open(struct outline *outline, size_t rank);

/* Ends the scopes of this rank and above, and borrows the innermost other. */
struct scope *outline_close(struct outline *outline, size_t rank);

/* Adds one of the document's strings below a context, and returns that. */
size_t outline_add_context(struct outline *outline, size_t above,
			   struct span text);

#endif
