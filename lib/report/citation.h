/*
 * One judged pair, as a reader is shown it. Its texts last as long as its
 * record. A list is texts that are each terminated, for str_cut() to take.
 */
#ifndef CITE_REPORT_CITATION_H
#define CITE_REPORT_CITATION_H

#include "report/finding.h"

/* What the judge said of a claim. */
struct opinion {
	struct str reason;
	struct str evidence;		      /* a list */
	struct str claim_words, source_words; /* lists, where the two differ */
};

/* `field` is "fact" or "joint". */
struct opinion opinion_read(struct record *record, const char *field);

static inline struct str opinion_first_quote(struct opinion opinion)
{
	return str_cut(&opinion.evidence, '\0');
}

struct citation {
	struct record *record;
	struct pair pair;  /* with any label in the judge's place */
	struct str name;   /* its URL, or its marker where it has none */
	const char *order; /* by marker and then URL, for strverscmp() */

	struct finding finding;
	struct opinion opinion; /* its reason is that of the finding */
	struct str notes;	/* a list of clauses on what else is amiss */
};

/* `pair` is the record's, as above. */
struct citation citation_read(struct record *record, const struct pair *pair);

/* Its `finding` alone, which is quicker. */
struct finding citation_finding(struct record *record, const struct pair *pair);

/* Wholly or in part, so that a saved copy would help. */
bool citation_is_blocked(struct finding finding, const struct pair *pair);

/* The page's own, or else the report's for it. */
struct str citation_title(const struct citation *citation);

/* Appends a URL that opens it at the evidence, or nothing if it is not HTTP. */
void citation_add_link(struct buf *out, const struct citation *citation);

#endif
