/*
 * One report while it is being written.
 *
 * Its entry in the cache holds the work paid for so far, and in the end the
 * report. A run that is stopped at any point goes on from there.
 */
#ifndef CITE_RESEARCH_DRAFT_H
#define CITE_RESEARCH_DRAFT_H

#include "research/research.h"

struct draft {
	const struct research *research;
	struct str question;
	struct digest key;

	jv progress;   /* the method's own; invalid at the start */
	jv calls;      /* an array of the tool calls made */
	jv seen;       /* URLs, as an object's keys */
	bool saw_more; /* the provider does not tell all that the model saw */
	bool shortened;
	struct llm_usage usage;

	/* Tool calls that failed through our fault or the provider's. */
	size_t faults;
	struct buf first_fault;

	struct llm_reply reply; /* the latest */
	jv report;		/* invalid until it is finished */
	struct buf error;
	bool error_is_told; /* on standard error, once for the whole run */
};

/* Borrows both arguments. */
void draft_init(struct draft *draft, const struct research *research,
		struct str question);
void draft_release(struct draft *draft);

/* Takes up what the cache has: a finished report, or the work so far. */
void draft_load(struct draft *draft);

/* Keeps the work so far, unless a fault has touched it. */
void draft_save(const struct draft *draft);

/* Makes the next run start afresh. */
void draft_discard(const struct draft *draft);

static inline bool draft_is_over(const struct draft *draft)
{
	return jv_is_valid(draft->report) || draft->error.len;
}

/* The tool calls that the cap still allows. */
long draft_calls_left(const struct draft *draft);

/* Any of the texts may be empty. `is_fault` goes with an `error`. */
void draft_note_call(struct draft *draft, struct str tool, struct str query,
		     struct str url, struct str error, bool is_fault);

void draft_see(struct draft *draft, struct str url);

/* Notes every URL that stands in `text`. */
void draft_see_in(struct draft *draft, struct str text);

/*
 * Sets `reply` to the model's next turn. Consumes `messages` and borrows
 * `tools`, which are not offered at a depth of 0 and may not be called at the
 * cap.
 */
void draft_ask(struct draft *draft, jv messages, jv tools, long reply_tokens);

/*
 * Ends the draft with what the model wrote, and keeps that. `outcome` is OK,
 * cut off or refused. It ends in an error instead where the result may say more
 * about us than about the model.
 */
void draft_finish(struct draft *draft, struct str article,
		  enum llm_outcome outcome);

/* Ends the draft with a failure that is not the model's. */
#define draft_fail(draft, ...) buf_printf(&(draft)->error, __VA_ARGS__)

/* Ends the draft as `reply` calls for, which is neither OK nor cut off. */
void draft_end_with_reply(struct draft *draft);

/* Whether `reply` turned the request down with these words. */
bool draft_was_told(const struct draft *draft, const char *words);

/* The members that a finished or failed draft gives its record. */
jv draft_result(const struct draft *draft);

/* Half a URL, where an answer was cut off, would be audited as a dead link. */
struct str without_broken_link(struct str text);

#endif
