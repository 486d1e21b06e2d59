/*
 * Judged records, gathered into reports and sentences. They may come in any
 * order, and the result is the same. Memory holds each sentence's place and
 * finding; its texts wait in a spool, and sentence.h reads them back.
 */
#ifndef CITE_REPORT_AUDIT_H
#define CITE_REPORT_AUDIT_H

#include "core/intern.h"
#include "report/finding.h"
#include "report/spool.h"
#include "stats/baseline.h"
#include "stats/labels.h"

struct audit_report {
	struct buf name;
	struct buf about;   /* its short `meta` values: "model m1, depth 10" */
	struct buf problem; /* its `error`, or else its `warning` */
	struct pile record;
	uint64_t hash;
	bool has_record;
	size_t sentence_count; /* cited or not; known only from its record */
	size_t rank;	       /* by name, those with a record first */
};

/* One that cites something, or states a figure and cites nothing. */
struct audit_sentence {
	struct audit_report *report;
	uint64_t hash;
	struct pile records; /* its pairs, or its item of `uncited_figures` */
	uint32_t line, ordinal; /* 0 where not given */
	uint32_t start, end;	/* in code points of `markdown`; may be empty */
	uint16_t signs;		/* see stats/outcome.h */
	struct causes causes;
	struct finding finding;
};

/* Which records go into the spool. */
enum keep {
	KEEP_NONE,
	KEEP_BLOCKED,	/* pairs whose page a reader could supply */
	KEEP_SENTENCES, /* pairs less their excerpts, and uncited figures */
	KEEP_ALL,
};

struct audit {
	/* The caller sets these, and zeroes the rest. */
	struct labels *labels;
	struct baseline *baseline;
	enum keep keep;

	VEC(struct audit_report *) reports;
	VEC(struct audit_sentence) sentences;
	struct spool spool;
	struct intern report_numbers, sentence_numbers;
};

/* A pair or a report, as pair_read() gave it. The record may be cut down. */
void audit_add(struct audit *audit, struct record *record, struct pair pair);

enum order {
	WORST_FIRST,
	AS_WRITTEN
};

/* After the last record: sorts the reports by name, and the sentences. */
void audit_finish(struct audit *audit, enum order order);

/* All the reports, or a run of them in an audit that is AS_WRITTEN. */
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
	size_t total; /* of sentences; 0 unless every report's record came */
	char checked[64]; /* "16 of 155 sentences" */
};

struct census audit_census(struct audit_part part);

#endif
