/*
 * A provider's raw reply as Markdown that carries its citations: OpenAI's and
 * xAI's responses, chat completions, Anthropic's messages, Gemini's grounded
 * answers and interactions, and Perplexity's two forms.
 */
#ifndef CITE_MARKDOWN_REPLY_H
#define CITE_MARKDOWN_REPLY_H

#include "core/buf.h"

/* The text that a reply's citations cover, or are looked for in, all told. */
#define REPLY_MAX_CITED_MIB 64

/*
 * Appends the answer in `reply`, which is JSON text. Each sentence that the
 * provider cites gets a footnote, unless it already links to that URL, and a
 * list of the sources follows. Thinking and tool calls are left out.
 *
 * Returns false, with nothing added, where `reply` has none of these shapes;
 * or, with errno set to EFBIG, where it is past the limit.
 * For a turn that Anthropic paused, pass {"content": [every block so far]}.
 */
bool reply_to_markdown(struct str reply, struct buf *markdown);

#endif
