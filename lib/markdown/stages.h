/* What extraction_run() does to a report, in order. Each has its own file. */
#ifndef CITE_MARKDOWN_STAGES_H
#define CITE_MARKDOWN_STAGES_H

#include "markdown/extraction.h"

/*
 * A token's index stands between these. They are punctuation, as the brackets
 * were that they replace, so emphasis beside them opens and closes as before.
 */
#define TOKEN_OPEN "⸠"
#define TOKEN_CLOSE "⸡"

/*
 * Appends `source` with plain spaces, quotes, brackets and line ends, and with
 * no invisible character and no control but tab and newline.
 */
void fold_text(struct str source, struct traced *out);

/*
 * Where a formatter, pandoc or pdftotext has wrapped the text at some width,
 * overwrites with spaces each line break that the width forced.
 */
void unwrap_text(struct traced *text);

/*
 * Takes everything that cites out of the text, since cmark would misread much
 * of it and forget where the rest stood. What is left is appended to
 * `markdown`, and has no links, images, definitions, HTML or display math.
 */
void tokens_take(struct document *document, const struct traced *folded,
		 struct traced *markdown);

/*
 * Fills the document's text and lines from cmark's tree of that. Code blocks
 * are dropped, unless they only wrap or indent prose. May refuse.
 */
void tree_read(struct document *document, const struct traced *markdown);

/* Finds typed bullets and numbers, rows of tabs, and unmarked headings. */
void layout_refine(struct document *document);

/* Whether the text starts as a Mermaid diagram does. */
bool layout_opens_diagram(struct str text);

/*
 * The last line of the paragraph that starts with `first`. Wrapped lines are
 * one paragraph, but many exports put a whole one on each line, with no blank
 * line between.
 */
const struct line *layout_paragraph_last(const struct document *document,
					 const struct line *first);

/*
 * Tells the entries of source lists from the report's own lists, adds them,
 * and sets every line's `lists_sources` and `source_list`.
 */
void entries_read(struct document *document);

/*
 * Makes tokens of the bare digits that Google Docs leaves of Gemini's markers,
 * "Ice floats.3 It is light 4, and cold", where a numbered list has no others.
 * Raised digits that no list has become text again.
 */
void digits_mark(struct document *document);

/*
 * Makes tokens of "(Lee et al., 2011)" and "Lee (2011)" where they match an
 * entry, or a work that the report names. One that matches two has no URL.
 */
void authors_mark(struct document *document);

/*
 * Finds the words that only name a source: it marks the badges of chat
 * products, "It floats. [Reuters +2](URL)", and blanks the names in a note,
 * "(Source: NASA Earth Observatory, URL)".
 */
void captions_find(struct document *document);

/* Fills `claims`, each with its context, its own citations and its block's. */
void claims_collect(struct extraction *extraction);

#endif
