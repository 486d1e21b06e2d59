/* A report on its way to claims, as the stages in stages.h hand it on. */
#ifndef CITE_MARKDOWN_DOCUMENT_H
#define CITE_MARKDOWN_DOCUMENT_H

#include "markdown/sources.h"
#include "markdown/traced.h"

/* Control bytes that the text uses, since folding leaves none in it. */
#define MARK '\1'  /* a token; its origin is the token's index */
#define GAP '\2'   /* nothing: the rest of what became a MARK */
#define BREAK '\3' /* a new paragraph inside a line, from <br> */
#define CELL '\t'  /* between the cells of a row */

enum token_kind {
	TOKEN_MARKER,	  /* [1], [^a], [[3]](URL) */
	TOKEN_LINK,	  /* [words](URL), [words][1] */
	TOKEN_URL,	  /* bare, or <URL> */
	TOKEN_IDENTIFIER, /* doi:10.1/x */
	TOKEN_AUTHOR,	  /* Lee, 2024 */
};

/* Something that cites. Apart from `source`, spans are of `strings`. */
struct token {
	enum token_kind kind;
	struct span source;
	struct span words;  /* as a reader sees it */
	struct span labels; /* of source list entries, one a line */
	struct span url;
	/* A superscript, or "Lee (2024)": it may be no citation at all. */
	bool tentative;
	bool badge; /* a link whose words are no part of the sentence */
};

enum line_kind {
	LINE_PROSE,
	LINE_HEADING,
	LINE_ROW,
	LINE_RULE,
	LINE_END, /* an empty one stands after the last, uncounted */
};

enum line_join {
	JOIN_NONE, /* the line opens a block */
	JOIN_HARD,
	JOIN_SOFT,
	JOIN_ALWAYS, /* a sentence was broken there */
};

/* The level of a line that only looks like a heading. */
#define LEVEL_BOLD 7
#define LEVEL_PLAIN 8
/* The level of a rule that stands for a block of code. */
#define LEVEL_CODE 9

struct line {
	enum line_kind kind;
	enum line_join join; /* to the line before */
	struct span text;
	size_t level;	/* of a heading */
	size_t depth;	/* in lists */
	size_t ordinal; /* the number written before it, or 0 */
	bool opens_item;
	bool lists_sources; /* so it makes no claim */
	size_t source_list; /* the one that its markers point into */
};

struct document {
	struct str source;
	struct buf strings;
	VEC(struct token) tokens;
	struct traced text; /* of the lines, with a space after each */
	VEC(struct line) lines;
	struct sources sources;
	struct buf scratch;
	const char *refusal; /* the limit that the report is past, or NULL */
};

/* Borrows one of `strings` until more is added. */
static inline struct str document_string(const struct document *document,
					 struct span span)
{
	return span_text(buf_str(&document->strings), span);
}

/* What has been added to `strings` since it was `start` bytes long. */
static inline struct span document_since(const struct document *document,
					 size_t start)
{
	return (struct span){start, document->strings.len};
}

/* `text` must not lie in `strings`. */
static inline struct span document_keep(struct document *document,
					struct str text)
{
	size_t start = document->strings.len;

	buf_add(&document->strings, text);
	return document_since(document, start);
}

static inline struct str document_text(const struct document *document,
				       struct span span)
{
	return span_text(traced_str(&document->text), span);
}

/* The token of the MARK at `at`. */
static inline const struct token *
document_token(const struct document *document, size_t at)
{
	return &document->tokens.at[traced_offset(&document->text, at)];
}

/* Moves `rest` past its first MARK, and returns that token or NULL. */
const struct token *document_next_token(const struct document *document,
					struct span *rest);

static inline const struct token *
document_first_token(const struct document *document, struct span part)
{
	return document_next_token(document, &part);
}

/* Moves `rest` past its first cell, and returns that without its spaces. */
struct span document_next_cell(const struct document *document,
			       struct span *rest);

/* Whether every letter and digit in that part of the text is emphasised. */
bool document_is_emphasised(const struct document *document, struct span part);

/* Turns part of the text into a token, whose words it becomes. */
void document_mark(struct document *document, struct span part,
		   struct token token);

/*
 * Part of the text with the words of its links, and no other token. It is
 * borrowed from `scratch`.
 */
struct str document_read(struct document *document, struct span part);

/* Adds that to `strings`, trimmed. */
struct span document_keep_words(struct document *document, struct span part);

#endif
