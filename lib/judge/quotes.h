/*
 * Looking a quotation up in its source.
 *
 * White space, letter case, quotation marks, the kind of dash, hyphens inside
 * words and compatibility forms such as ligatures make no difference. Every
 * letter, digit and other sign does. What is found never begins or ends inside
 * a word or a number: "2% rose" is not in "12% rose".
 */
#ifndef CITE_JUDGE_QUOTES_H
#define CITE_JUDGE_QUOTES_H

#include "core/buf.h"

struct quotable {
	struct str text;
	struct buf folded;
	VEC(uint32_t) origins; /* each folded byte's offset in `text` */
};

/* Borrows `text`, which is valid UTF-8 and under 4 GB. */
void quotable_init(struct quotable *quotable, struct str text);
void quotable_release(struct quotable *quotable);

/* The slice of the text that `quote` gives, or an empty one. */
struct str quotable_find(const struct quotable *quotable, struct str quote);

/* Returns what precedes the first ellipsis, and moves `rest` past it. */
struct str quote_next_piece(struct str *rest);

#endif
