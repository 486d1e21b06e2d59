/*
 * A seeded draw of questions. A question's lot depends only on the seed and its
 * text, so the order of the file does not matter, and a larger draw holds each
 * smaller one: a pilot's reports are not paid for again.
 */
#ifndef CITE_RESEARCH_DRAW_H
#define CITE_RESEARCH_DRAW_H

#include "research/questions.h"

/* As questions_read(), for `count` of them. Each is given the `seed`. */
void questions_draw(char *const *files, size_t count, long seed,
		    question_take *take, void *context);

#endif
