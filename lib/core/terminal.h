/*
 * Lines for a terminal, on standard output. Whatever the text holds, it cannot
 * move the cursor, change colours, reorder a line or start a new one.
 */
#ifndef CITE_CORE_TERMINAL_H
#define CITE_CORE_TERMINAL_H

#include "core/buf.h"

struct terminal {
	size_t width; /* 0 for no wrapping */
	bool colour;

	struct buf line, word;
	size_t column, word_width;
	const char *margin, *style;
	bool started, after_space;
};

/* Colour and width as standard output calls for, and NO_COLOR allows. */
struct terminal terminal_open(void);
void terminal_release(struct terminal *terminal);

/* Starts a line with `lead`. Where it wraps, the next starts with `margin`. */
void terminal_begin(struct terminal *terminal, const char *lead,
		    const char *margin);

/* `style` is a graphic rendition, such as "1;31", or "" for plain text. */
void terminal_put(struct terminal *terminal, const char *style,
		  struct str text);

void terminal_end(struct terminal *terminal);

/* Appends `text` made as harmless, on one line. */
void terminal_clean(struct buf *out, struct str text);

/* The columns that such a text takes. */
size_t terminal_width(struct str text);

#endif
