#include "report/audit.h"

#include <stdio.h>

#include "core/scan.h"
#include "report/citation.h"
#include "stats/grouping.h"

/* A longer value of `meta` is a prompt or the like, and names nothing. */
#define ABOUT_MAX_VALUE 48
/* Every finding repeats it. */
#define ABOUT_MAX_BYTES 400

static uint32_t count_at(const struct record *record, const char *path)
{
	double number = 0;

	number_parse(record_raw(record, path), &number);
	return number > 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
}

static void name_report(struct audit_report *report,
			const struct record *record)
{
	if (record_has(record, "report"))
		grouping_add_text(&report->name, record_raw(record, "report"));
	buf_puts(&report->name, report->name.len ? "" : "-");
	for (struct scan meta = scan_begin(record_raw(record, "meta"));
	     scan_next(&meta);) {
		if (meta.value.len > ABOUT_MAX_VALUE ||
		    report->about.len + meta.key.len > ABOUT_MAX_BYTES ||
		    scan_kind(meta.value) == JV_KIND_NULL)
			continue;
		buf_puts(&report->about, report->about.len ? ", " : "");
		grouping_add_text(&report->about, meta.key);
		buf_putc(&report->about, ' ');
		grouping_add_text(&report->about, meta.value);
	}
}

static struct audit_report *
find_report(struct audit *audit, const struct record *record, uint64_t hash)
{
	size_t number = intern_add(&audit->report_numbers, STR_OF_VALUE(hash));

	if (number == audit->reports.len) {
		struct audit_report *report = xcalloc(1, sizeof(*report));

		report->hash = hash;
		name_report(report, record);
		vec_push(&audit->reports, report);
	}
	return audit->reports.at[number];
}

/* `key` stands for the sentence, whose place a new one takes from `record`. */
static struct audit_sentence *find_sentence(struct audit *audit,
					    struct audit_report *report,
					    const struct record *record,
					    struct str key)
{
	size_t number = intern_add(&audit->sentence_numbers, key);

	if (number == audit->sentences.len)
		vec_push(&audit->sentences,
			 (struct audit_sentence){
				 report,
				 .line = count_at(record, "line"),
				 .ordinal = count_at(record, "sentence"),
				 .start = count_at(record, "span.start"),
				 .end = count_at(record, "span.end"),
			 });
	return &audit->sentences.at[number];
}

/* It is most of a record, and only the page shows it. */
static void drop_excerpt(struct record *record)
{
	struct str source = record_raw(record, "source");
	struct str text = scan_path(source, STR("text"));
	struct buf rest = {0};

	if (!text.len)
		return;

	size_t start = (size_t)(text.ptr - source.ptr);

	buf_add(&rest, str_slice(source, 0, start));
	buf_puts(&rest, "null");
	buf_add(&rest, str_from(source, start + text.len));
	record_set_raw(record, "source", buf_str(&rest));
	buf_release(&rest);
}

static void add_pair(struct audit *audit, struct audit_report *report,
		     struct record *record, struct pair *pair)
{
	label_overrule(labels_find(audit->labels, pair), pair);

	struct finding finding = citation_finding(record, pair);
	uint64_t key[] = {pair->report, pair->sentence};

	if (audit->keep == KEEP_BLOCKED && !citation_is_blocked(finding, pair))
		return;

	struct audit_sentence *sentence =
		find_sentence(audit, report, record, STR_OF_VALUE(key));

	sentence->hash = pair->sentence;
	sentence->signs |= (uint16_t)(outcome_signs(pair) |
				      baseline_signs(audit->baseline, pair));
	causes_add(&sentence->causes, finding);
	sentence->finding =
		finding_of_sentence(sentence->signs, sentence->causes);
	if (audit->keep == KEEP_NONE)
		return;
	if (audit->keep != KEEP_ALL)
		drop_excerpt(record);
	spool_push(&audit->spool, &sentence->records, record);
}

/* An item of `uncited_figures`, which places its sentence as a pair does. */
static void add_figure(struct audit *audit, struct audit_report *report,
		       struct str item)
{
	struct str claim = scan_path(item, STR("claim"));

	if (scan_kind(claim) != JV_KIND_STRING || str_is(claim, "\"\""))
		return;

	struct record *record = record_parse(item, "", 0);
	size_t unique = audit->sentences.len;
	struct audit_sentence *sentence =
		find_sentence(audit, report, record, STR_OF_VALUE(unique));

	sentence->finding = (struct finding){LEVEL_UNCITED, KIND_UNCITED};
	if (audit->keep >= KEEP_SENTENCES)
		spool_push(&audit->spool, &sentence->records, record);
	record_free(record);
}

static void add_report(struct audit *audit, struct audit_report *report,
		       struct record *record)
{
	const char *problem = record_has(record, "error") ? "error" : "warning";

	report->has_record = true;
	report->sentence_count = count_at(record, "sentences");
	buf_add(&report->problem, record_string(record, problem));
	if (audit->keep == KEEP_ALL)
		spool_push(&audit->spool, &report->record, record);
	for (struct scan list =
		     scan_begin(record_raw(record, "uncited_figures"));
	     scan_next(&list);)
		add_figure(audit, report, list.value);
}

void audit_add(struct audit *audit, struct record *record, struct pair pair)
{
	struct audit_report *report = find_report(audit, record, pair.report);

	if (pair.reading == READ_PAIR)
		add_pair(audit, report, record, &pair);
	else if (!report->has_record)
		add_report(audit, report, record);
}

static int compare_reports(const void *a, const void *b)
{
	struct audit_report *x = *(struct audit_report *const *)a;
	struct audit_report *y = *(struct audit_report *const *)b;
	int order = COMPARE(y->has_record, x->has_record);

	if (!order)
		order = strverscmp(buf_cstr(&x->name), buf_cstr(&y->name));
	if (!order)
		order = strverscmp(buf_cstr(&x->about), buf_cstr(&y->about));
	return order ? order : COMPARE(x->hash, y->hash);
}

static int compare_places(const void *a, const void *b)
{
	const struct audit_sentence *x = a, *y = b;
	int order = COMPARE(x->report->rank, y->report->rank);

	if (!order)
		order = COMPARE(x->line, y->line);
	if (!order)
		order = COMPARE(x->start, y->start);
	if (!order)
		order = COMPARE(x->ordinal, y->ordinal);
	return order ? order : COMPARE(x->hash, y->hash);
}

static int compare_findings(const void *a, const void *b)
{
	const struct audit_sentence *x = a, *y = b;
	int order = finding_compare(x->finding, y->finding);

	return order ? order : compare_places(a, b);
}

void audit_finish(struct audit *audit, enum order order)
{
	intern_release(&audit->report_numbers);
	intern_release(&audit->sentence_numbers);
	/* qsort() may not be given NULL. */
	vec_reserve(&audit->reports, 1);
	vec_reserve(&audit->sentences, 1);
	qsort(audit->reports.at, audit->reports.len, sizeof(*audit->reports.at),
	      compare_reports);
	for (size_t i = 0; i < audit->reports.len; i++)
		audit->reports.at[i]->rank = i;
	qsort(audit->sentences.at, audit->sentences.len,
	      sizeof(*audit->sentences.at),
	      order == WORST_FIRST ? compare_findings : compare_places);
}

struct census audit_census(struct audit_part part)
{
	struct census census = {0};
	size_t checked = 0, cited = 0;
	bool whole = true;

	for (size_t i = 0; i < part.sentence_count; i++) {
		struct finding finding = part.sentences[i].finding;

		census.levels[finding.level]++;
		cited += finding.kind != KIND_UNCITED;
		checked += finding.level <= LEVEL_DOUBTFUL ||
			   finding.level == LEVEL_SUPPORTED ||
			   finding.kind == KIND_UNCONFIRMED;
	}
	for (size_t i = 0; i < part.report_count; i++) {
		census.total += part.reports[i]->sentence_count;
		whole = whole && part.reports[i]->has_record;
	}
	if (!whole || census.total < cited)
		census.total = 0;

	size_t all = MAX(census.total, cited);

	snprintf(census.checked, sizeof(census.checked),
		 "%zu of %zu %ssentence%s", checked, all,
		 all > census.total ? "cited " : "", all == 1 ? "" : "s");
	return census;
}
