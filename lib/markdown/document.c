#include "markdown/document.h"

const struct token *document_next_token(const struct document *document,
					struct span *rest)
{
	struct str text = document_text(document, *rest);
	const char *mark = text.len ? memchr(text.ptr, MARK, text.len) : NULL;

	if (!mark)
		return NULL;
	rest->start += (size_t)(mark - text.ptr) + 1;
	return document_token(document, rest->start - 1);
}

struct span document_next_cell(const struct document *document,
			       struct span *rest)
{
	struct str cells = document_text(document, *rest);
	struct str whole = str_cut(&cells, CELL), cell = str_trim(whole);
	size_t start =
		rest->start + (cell.len ? (size_t)(cell.ptr - whole.ptr) : 0);

	rest->start = MIN(rest->start + whole.len + 1, rest->end);
	return (struct span){start, start + cell.len};
}

bool document_is_emphasised(const struct document *document, struct span part)
{
	const struct traced *text = &document->text;
	bool any = false;

	for (size_t at = part.start; at < part.end; at++) {
		unsigned char c = (unsigned char)text->ptr[at];

		/* The first bytes of CJK letters, but not of punctuation. */
		if (!ascii_is_alnum(c) && (c < 0xe4 || c > 0xed))
			continue;
		if (!(text->origin[at] & ORIGIN_EMPHASIS))
			return false;
		any = true;
	}
	return any;
}

void document_mark(struct document *document, struct span part,
		   struct token token)
{
	struct traced *text = &document->text;

	token.source = (struct span){traced_offset(text, part.start),
				     traced_offset(text, part.end - 1) + 1};
	token.words = document_keep(document, document_text(document, part));
	memset(text->ptr + part.start, GAP, span_length(part));
	text->ptr[part.start] = MARK;
	text->origin[part.start] = (uint32_t)document->tokens.len;
	vec_push(&document->tokens, token);
}

struct str document_read(struct document *document, struct span part)
{
	struct buf *out = &document->scratch;

	out->len = 0;
	for (size_t at = part.start; at < part.end; at++) {
		char c = document->text.ptr[at];
		const struct token *token =
			c == MARK ? document_token(document, at) : NULL;

		if (token && token->kind != TOKEN_MARKER &&
		    token->kind != TOKEN_URL)
			buf_add(out, document_string(document, token->words));
		else if ((unsigned char)c > ' ')
			buf_putc(out, c);
		else if (!token && c != GAP && !str_ends(buf_str(out), " "))
			buf_putc(out, ' ');
	}
	return buf_str(out);
}

struct span document_keep_words(struct document *document, struct span part)
{
	return document_keep(document, str_trim(document_read(document, part)));
}
