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

void document_read(const struct document *document, struct span part,
		   struct buf *out)
{
	for (size_t at = part.start; at < part.end; at++) {
		char c = document->text.ptr[at];

		if (c == MARK) {
			const struct token *token =
				document_token(document, at);

			if (token->kind != TOKEN_MARKER &&
			    token->kind != TOKEN_URL)
				buf_add(out, document_string(document,
							     token->words));
		} else if ((unsigned char)c > ' ') {
			buf_putc(out, c);
		} else if (c != GAP &&
			   str_at(buf_str(out), out->len - 1) != ' ') {
			buf_putc(out, ' ');
		}
	}
}

void document_release(struct document *document)
{
	buf_release(&document->strings);
	vec_release(&document->tokens);
	traced_release(&document->text);
	vec_release(&document->lines);
}
