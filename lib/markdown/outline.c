#include "markdown/outline.h"

#include "core/utf8.h"

/* Every pair repeats its context, so a line of it must be bounded. */
#define MAX_CONTEXT_LINE 500

struct scope *outline_close(struct outline *outline, size_t rank)
{
	if (!outline->scopes.len)
		vec_push(&outline->scopes,
			 (struct scope){RANK_REPORT, NOT_FOUND});
	while (outline->scopes.len > 1 &&
	       outline->scopes.at[outline->scopes.len - 1].rank >= rank)
		outline->scopes.len--;
	return &outline->scopes.at[outline->scopes.len - 1];
}

struct scope *outline_open(struct outline *outline, size_t rank)
{
	struct scope scope = *outline_close(outline, rank);

	scope.rank = rank;
	scope.first_claim = outline->extraction->claims.len;
	vec_push(&outline->scopes, scope);
	return &outline->scopes.at[outline->scopes.len - 1];
}

size_t outline_add_context(struct outline *outline, size_t above,
			   struct span text)
{
	struct extraction *extraction = outline->extraction;

	text.end = text.start +
		   utf8_head(document_string(&extraction->document, text),
			     MAX_CONTEXT_LINE)
			   .len;
	if (span_is_empty(text))
		return above;
	vec_push(&extraction->contexts, (struct context){text, above});
	return extraction->contexts.len - 1;
}
