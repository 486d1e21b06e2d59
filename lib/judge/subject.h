/* Whom a sentence is about, where it leaves that to what stands around it. */
#ifndef CITE_JUDGE_SUBJECT_H
#define CITE_JUDGE_SUBJECT_H

#include "judge/judgment.h"
#include "text/index.h"

/*
 * Whether a label or a row's header names someone, as "Globex" does, rather
 * than a topic, as "Reliability" does.
 */
bool subject_is_name(struct str label, const struct passage_index *source);

/*
 * Appends `sentence` with an opening "it" or "the company" named from the
 * context, or a table's cell with its headers. Returns the name that was added,
 * which is borrowed from the question, or nothing.
 */
struct str subject_supply(const struct question *question,
			  const struct passage_index *source,
			  struct str sentence, struct buf *out);

#endif
