/* From a token to the URLs that it means. */
#ifndef CITE_MARKDOWN_RESOLVE_H
#define CITE_MARKDOWN_RESOLVE_H

#include "markdown/extraction.h"

/* Appends the token's citations. `list` is its line's `source_list`. */
void resolve_token(struct extraction *extraction, const struct token *token,
		   size_t list, bool closing);

/* The same for every token in that part of the text. Returns their indices. */
struct span resolve_part(struct extraction *extraction, struct span part,
			 size_t list);

/* Both runs of citations as one, which is copied only if it must be. */
struct span resolve_join(struct extraction *extraction, struct span first,
			 struct span second);

#endif
