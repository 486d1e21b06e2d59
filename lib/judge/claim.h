/* Reading a report's sentence as a person would, before it is checked. */
#ifndef CITE_JUDGE_CLAIM_H
#define CITE_JUDGE_CLAIM_H

#include "judge/judgment.h"
#include "text/index.h"

/*
 * Appends what the source has to say for the claim to hold: the sentence
 * without its label, its connectives and its mentions of the cited work, and
 * with an opening "it" or "the company" named from the context.
 */
void claim_statement(const struct question *question,
		     const struct passage_index *source, struct buf *out);

#endif
