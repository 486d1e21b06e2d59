#include "markdown/scanner.h"

#include "core/utf8.h"
#include "markdown/stages.h"

static size_t offset_of(const struct scanner *scanner, size_t at)
{
	return at < scanner->text.len ? traced_offset(scanner->folded, at)
				      : scanner->document->source.len;
}

/* Where the character of the report ends that gave the byte before `at`. */
static size_t end_of(const struct scanner *scanner, size_t at)
{
	size_t end = offset_of(scanner, at - 1);

	do
		end++;
	while (utf8_is_continuation(str_at(scanner->document->source, end)));
	return end;
}

size_t scanner_replace(struct scanner *scanner, size_t start, size_t end,
		       struct str with)
{
	traced_copy(scanner->out, scanner->folded,
		    (struct span){scanner->copied, start}, 0);
	traced_add(scanner->out, with, offset_of(scanner, start));
	return scanner->copied = end;
}

size_t scanner_leave(struct scanner *scanner, size_t start, struct span inside,
		     size_t end)
{
	if (span_is_empty(inside))
		return scanner_replace(scanner, start, end, STR(""));
	scanner_replace(scanner, start, inside.start, STR(""));
	return scanner_replace(scanner, inside.end, end, STR(""));
}

size_t scanner_add_token(struct scanner *scanner, size_t start, size_t end,
			 struct token token)
{
	struct document *document = scanner->document;

	if (span_is_empty(token.labels) && span_is_empty(token.url) &&
	    token.kind != TOKEN_LINK)
		return 0;
	token.source =
		(struct span){offset_of(scanner, start), end_of(scanner, end)};
	document->scratch.len = 0;
	buf_puts(&document->scratch, TOKEN_OPEN);
	buf_add_number(&document->scratch, document->tokens.len);
	buf_puts(&document->scratch, TOKEN_CLOSE);
	vec_push(&document->tokens, token);
	return scanner_replace(scanner, start, end,
			       buf_str(&document->scratch));
}

struct span scanner_keep_words(struct scanner *scanner, size_t start,
			       size_t end)
{
	size_t kept = scanner->document->strings.len;

	link_add_unescaped(&scanner->document->strings,
			   str_trim(str_slice(scanner->text, start, end)),
			   true);
	return document_since(scanner->document, kept);
}

/* From the report itself: a curly quote in a URL must stay one. */
struct span scanner_keep_url(struct scanner *scanner, struct span part)
{
	struct document *document = scanner->document;
	size_t kept = document->strings.len;

	if (!span_is_empty(part))
		link_add_address(&document->strings,
				 str_slice(document->source,
					   offset_of(scanner, part.start),
					   end_of(scanner, part.end)));
	return document_since(document, kept);
}
