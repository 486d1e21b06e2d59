/*
 * One judged pair, as a reader is shown it. A list is texts that are each
 * terminated, for str_cut() to take in turn.
 */
#ifndef CITE_REPORT_CITATION_H
#define CITE_REPORT_CITATION_H

#include "report/finding.h"

/* What the judge said of a claim. */
struct opinion {
	struct buf reason;
	struct buf evidence;		      /* a list */
	struct buf claim_words, source_words; /* lists, where the two differ */
};

/* `raw` is the value of `fact` or of `joint`. */
struct opinion opinion_read(struct str raw);
void opinion_release(struct opinion *opinion);

static inline struct str opinion_first_quote(const struct opinion *opinion)
{
	struct str evidence = buf_str(&opinion->evidence);

	return str_cut(&evidence, '\0');
}

struct citation {
	struct record *record;
	struct pair pair; /* with any label in the judge's place */
	struct str name;  /* its URL, or its marker where it has none */
	char *order;	  /* by marker and then URL, for strverscmp() */

	struct finding finding;
	struct opinion opinion; /* its reason is that of the finding */
	struct buf notes;	/* a list of clauses on what else is amiss */
};

/* Takes over the record, of which `pair` is as above. */
struct citation citation_read(struct record *record, const struct pair *pair);
void citation_release(struct citation *citation);

/* Its `finding` alone, which is quicker. */
struct finding citation_finding(struct record *record, const struct pair *pair);

/* Wholly or in part, so that a saved copy would help. */
bool citation_is_blocked(struct finding finding, const struct pair *pair);

/* The page's own, or else the report's for it. Borrowed. */
struct str citation_title(const struct citation *citation);

/* Appends a URL that opens it at the evidence, or nothing if it is not HTTP. */
void citation_add_link(struct buf *out, const struct citation *citation);

#endif
