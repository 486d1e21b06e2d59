/* One judged pair, as a reader is shown it. Its text lives in a store. */
#ifndef CITE_REPORT_CITATION_H
#define CITE_REPORT_CITATION_H

#include "report/finding.h"
#include "report/store.h"

/* What the judge said of a claim. */
struct opinion {
	struct str reason;
	struct strings evidence;
	struct strings claim_words, source_words; /* where the two differ */
};

/* `raw` is the value of `fact` or of `joint`. */
struct opinion opinion_read(struct store *store, struct str raw);

struct citation {
	struct str id, url, marker;
	struct str title;   /* the page's own, or else the report's for it */
	struct str link;    /* opens it at the evidence; empty if not HTTP */
	struct str excerpt; /* what the judge read, where that is kept */

	struct finding finding;
	struct opinion opinion; /* its reason is that of the finding */
	struct strings notes;	/* clauses on whatever else is amiss */
	double p;		/* of full support, or NAN */
	bool blocked; /* wholly or in part, so that a saved copy would help */
};

/* `pair` is the record's, with any label already in the judge's place. */
struct citation citation_read(struct store *store, struct record *record,
			      const struct pair *pair);

/* Its URL, or its marker where it has none. */
static inline struct str citation_name(const struct citation *citation)
{
	return citation->url.len ? citation->url : citation->marker;
}

/* For qsort(): worst first, then by marker. */
int citation_compare(const void *a, const void *b);

#endif
