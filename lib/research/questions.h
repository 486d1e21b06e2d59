/* Questions, from NDJSON, a JSON array, CSV or plain lines. */
#ifndef CITE_RESEARCH_QUESTIONS_H
#define CITE_RESEARCH_QUESTIONS_H

#include "core/record.h"

#define QUESTION_MAX_BYTES ((size_t)4 << 20)

/* Owns `record`. */
typedef void question_take(void *context, struct record *record);

/*
 * Calls `take` for each record of the files, which are as for input_init(). A
 * question has been given `prompt` and `id`. What cannot be read is named
 * through diag_fail().
 */
void questions_read(char *const *files, question_take *take, void *context);

/* Whether the record asks something; other records are to pass through. */
bool is_question(struct record *record);

#endif
