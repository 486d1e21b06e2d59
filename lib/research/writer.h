/* Questions to reports, each paid for once; see cite-research(1). */
#ifndef CITE_RESEARCH_WRITER_H
#define CITE_RESEARCH_WRITER_H

#include "core/record.h"
#include "research/research.h"

/*
 * Completes a `research` whose settings are filled in. `prompt_path` is NULL
 * for the built-in prompt. What cannot serve ends the program as wrong usage.
 */
void research_open(struct research *research, const char *prompt_path);
void research_close(struct research *research);

/* Sets the report on `question`, or `error`. Any number of threads may. */
void research_answer(const struct research *research, struct record *question);

/* Whether a record names this model, depth and other conditions. */
bool research_wrote(const struct research *research, struct record *record);

/* What answering some questions would take, retries aside. */
struct plan {
	long questions, finished;
	long min_calls, max_calls, max_tool_calls;
};

void research_plan(const struct research *research, struct record *question,
		   struct plan *plan);

/* Writes the `plan` record. */
void research_write_plan(const struct research *research,
			 const struct plan *plan);

#endif
