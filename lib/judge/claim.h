/* Reading a report's sentence as a person would, before it is checked. */
#ifndef CITE_JUDGE_CLAIM_H
#define CITE_JUDGE_CLAIM_H

#include "judge/judgment.h"
#include "text/index.h"

/*
 * Appends what the source has to say for the claim to hold: the sentence
 * without a topic's label, connectives and mentions of the cited work, and with
 * its subject supplied. Returns the name that a label, a header or the context
 * gave it, which is borrowed from the question, or nothing.
 */
struct str claim_statement(const struct question *question,
			   const struct passage_index *source, struct buf *out);

#endif
