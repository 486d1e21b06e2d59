/*
 * Judged records, gathered into reports, sentences and citations. They may
 * come in any order, and the result is the same.
 */
#ifndef CITE_REPORT_AUDIT_H
#define CITE_REPORT_AUDIT_H

#include "core/intern.h"
#include "report/citation.h"
#include "stats/baseline.h"
#include "stats/labels.h"

struct audit_report {
	struct str name;
	struct str about; /* its short `meta` values: "model m1, depth 10" */
	struct str markdown;
	struct str problem; /* its `error`, or else its `warning` */
	uint64_t hash;
	bool has_record;
	size_t sentence_count; /* cited or not; known only from its record */
	size_t rank;	       /* by name, those with a record first */
};

/* One that cites something, or states a figure and cites nothing. */
struct audit_sentence {
	struct audit_report *report;
	uint64_t hash;
	size_t line, ordinal; /* 0 where not given */
	size_t start, end;    /* in code points of `markdown`; may be empty */
	struct str claim, context;

	VEC(struct citation) citations; /* worst first */
	struct opinion joint;
	unsigned signs; /* see stats/outcome.h */

	struct finding finding;
};

struct audit {
	/* The caller sets these, and zeroes the rest. */
	struct labels *labels;
	const struct baseline *baseline;
	bool keep_texts; /* of reports and sources, which only the page shows */

	VEC(struct audit_report *) reports;
	VEC(struct audit_sentence) sentences;

	VEC(struct audit_sentence) figures; /* until audit_finish() */
	struct intern report_numbers, sentence_numbers;
	struct store store;
};

/* Takes what it needs of a pair or a report; false for other or bad records. */
bool audit_add(struct audit *audit, struct record *record);

/* After the last record: finds the findings, and sorts into reading order. */
void audit_finish(struct audit *audit);

void audit_release(struct audit *audit);

/* A list of the sentences at `level` or worse, worst first. Free `at`. */
struct sentence_list {
	const struct audit_sentence **at;
	size_t len, cap;
};
struct sentence_list audit_worst_first(const struct audit *audit,
				       enum level level);

/* A run of whole reports, with their sentences. */
struct audit_part {
	struct audit_report *const *reports;
	size_t report_count;
	const struct audit_sentence *sentences;
	size_t sentence_count;
};

static inline struct audit_part audit_whole(const struct audit *audit)
{
	return (struct audit_part){audit->reports.at, audit->reports.len,
				   audit->sentences.at, audit->sentences.len};
}

struct census {
	size_t levels[LEVEL_COUNT]; /* of sentences */
	size_t checked, cited;
	size_t total; /* of sentences; 0 unless every report's record came */
};

struct census audit_census(struct audit_part part);

/* Appends "16 of 155 sentences", those being the ones checked. */
void census_describe(const struct census *census, struct buf *out);

#endif
