#include "report/audit.h"

#include "core/scan.h"
#include "stats/grouping.h"

/* A longer value of `meta` is a prompt or the like, and names nothing. */
#define ABOUT_MAX_VALUE 48

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static size_t count_at(struct str raw)
{
	double number = 0;

	scan_number(raw, &number);
	return number > 0 && number < 1e15 ? (size_t)number : 0;
}

static void name_report(struct store *store, struct audit_report *report,
			const struct record *record)
{
	struct buf text = {0};

	if (record_has(record, "report"))
		grouping_add_text(&text, record_raw(record, "report"));
	report->name = store_text(store, text.len ? buf_str(&text) : STR("-"));
	text.len = 0;
	for (struct scan meta = scan_begin(record_raw(record, "meta"));
	     scan_next(&meta);) {
		if (meta.value.len > ABOUT_MAX_VALUE ||
		    scan_kind(meta.value) == JV_KIND_NULL)
			continue;
		buf_puts(&text, text.len ? ", " : "");
		grouping_add_text(&text, meta.key);
		buf_putc(&text, ' ');
		grouping_add_text(&text, meta.value);
	}
	report->about = store_text(store, buf_str(&text));
	buf_release(&text);
}

static struct audit_report *
find_report(struct audit *audit, const struct record *record, uint64_t hash)
{
	size_t number = intern_add(&audit->report_numbers,
				   (struct str){(char *)&hash, sizeof(hash)});

	if (number == audit->reports.len) {
		struct audit_report *report = xcalloc(1, sizeof(*report));

		report->hash = hash;
		name_report(&audit->store, report, record);
		vec_push(&audit->reports, report);
	}
	return audit->reports.at[number];
}

/* A pair and an item of `uncited_figures` both place their sentence so. */
static void place(struct store *store, struct audit_sentence *sentence,
		  struct str key, struct str value)
{
	struct buf scratch = {0};

	if (scan_key_is(key, STR("line"))) {
		sentence->line = count_at(value);
	} else if (scan_key_is(key, STR("sentence"))) {
		sentence->ordinal = count_at(value);
	} else if (scan_key_is(key, STR("span"))) {
		sentence->start = count_at(scan_path(value, STR("start")));
		sentence->end = count_at(scan_path(value, STR("end")));
	} else if (scan_key_is(key, STR("claim"))) {
		sentence->claim =
			store_text(store, scan_string(value, &scratch));
	}
	buf_release(&scratch);
}

/* "No" tells a reader nothing without its row and column. */
static void add_headers(struct store *store, struct audit_sentence *sentence,
			struct record *pair)
{
	struct str row = record_string(pair, "cell.row");
	struct str column = record_string(pair, "cell.column");
	struct buf text = {0};

	if (!row.len && !column.len)
		return;
	buf_printf(&text, "%.*s%s%.*s: %.*s", STR_ARG(row),
		   row.len && column.len ? ", " : "", STR_ARG(column),
		   STR_ARG(sentence->claim));
	sentence->claim = store_text(store, buf_str(&text));
	buf_release(&text);
}

static struct audit_sentence *find_sentence(struct audit *audit,
					    struct audit_report *report,
					    struct record *record,
					    uint64_t hash)
{
	uint64_t key[] = {report->hash, hash};
	size_t number = intern_add(&audit->sentence_numbers,
				   (struct str){(char *)key, sizeof(key)});

	if (number == audit->sentences.len) {
		struct audit_sentence sentence = {report, hash};

		for (size_t i = 0; i < record->members.len; i++)
			place(&audit->store, &sentence,
			      record->members.at[i].key,
			      record->members.at[i].value);
		add_headers(&audit->store, &sentence, record);
		/* Most have one, and a VEC would start with room for eight. */
		sentence.citations.at = xcalloc(1, sizeof(struct citation));
		sentence.citations.cap = 1;
		if (audit->keep_texts)
			sentence.context =
				store_field(&audit->store, record, "context");
		vec_push(&audit->sentences, sentence);
	}
	return &audit->sentences.at[number];
}

static void add_pair(struct audit *audit, struct audit_report *report,
		     struct record *record, struct pair *pair)
{
	struct audit_sentence *sentence =
		find_sentence(audit, report, record, pair->sentence);

	label_overrule(labels_find(audit->labels, pair->id), pair);

	struct citation citation = citation_read(&audit->store, record, pair);

	if (audit->keep_texts)
		citation.excerpt =
			store_field(&audit->store, record, "source.text");
	if (pair->joint.score != SCORE_NULL && !sentence->joint.reason.len)
		sentence->joint = opinion_read(&audit->store,
					       record_raw(record, "joint"));
	sentence->signs |=
		outcome_signs(pair) | baseline_signs(audit->baseline, pair);
	vec_push(&sentence->citations, citation);
}

static void add_report(struct audit *audit, struct audit_report *report,
		       struct record *record)
{
	if (report->has_record)
		return;
	report->has_record = true;
	report->sentence_count = count_at(record_raw(record, "sentences"));
	report->problem =
		store_field(&audit->store, record,
			    record_has(record, "error") ? "error" : "warning");
	if (audit->keep_texts)
		report->markdown =
			store_field(&audit->store, record, "markdown");
	for (struct scan list =
		     scan_begin(record_raw(record, "uncited_figures"));
	     scan_next(&list);) {
		struct audit_sentence sentence = {report};

		for (struct scan item = scan_begin(list.value);
		     scan_next(&item);)
			place(&audit->store, &sentence, item.key, item.value);
		if (sentence.claim.len)
			vec_push(&audit->figures, sentence);
	}
}

bool audit_add(struct audit *audit, struct record *record)
{
	bool is_pair = record_is(record, "pair");
	struct pair pair;

	if (!(is_pair || record_is(record, "report")) ||
	    !pair_read(record, &pair))
		return false;

	struct audit_report *report = find_report(audit, record, pair.report);

	if (is_pair)
		add_pair(audit, report, record, &pair);
	else
		add_report(audit, report, record);
	return true;
}

/* Sorts the citations, and drops any that came twice. */
static void settle_citations(struct audit_sentence *sentence)
{
	struct citation *at = sentence->citations.at;
	size_t kept = 1;

	qsort(at, sentence->citations.len, sizeof(*at), citation_compare);
	for (size_t i = 1; i < sentence->citations.len; i++)
		if (citation_compare(&at[kept - 1], &at[i]))
			at[kept++] = at[i];
	sentence->citations.len = kept;
}

static void decide(struct audit_sentence *sentence)
{
	settle_citations(sentence);
	sentence->finding = finding_of_sentence(sentence->signs);
	for (size_t i = 0; i < sentence->citations.len; i++)
		if (finding_narrow(&sentence->finding,
				   sentence->citations.at[i].finding))
			break;
}

static int compare_reports(const void *a, const void *b)
{
	const struct audit_report *x = *(struct audit_report *const *)a;
	const struct audit_report *y = *(struct audit_report *const *)b;
	int order = ORDER(y->has_record, x->has_record);

	if (!order)
		order = store_compare(x->name, y->name);
	if (!order)
		order = store_compare(x->about, y->about);
	return order ? order : ORDER(x->hash, y->hash);
}

static int compare_places(const void *a, const void *b)
{
	const struct audit_sentence *x = a, *y = b;
	int order = ORDER(x->report->rank, y->report->rank);

	if (!order)
		order = ORDER(x->line, y->line);
	if (!order)
		order = ORDER(x->start, y->start);
	if (!order)
		order = ORDER(x->ordinal, y->ordinal);
	return order ? order : ORDER(x->hash, y->hash);
}

void audit_finish(struct audit *audit)
{
	for (size_t i = 0; i < audit->sentences.len; i++)
		decide(&audit->sentences.at[i]);
	for (size_t i = 0; i < audit->figures.len; i++) {
		audit->figures.at[i].finding = FINDING_UNCITED;
		vec_push(&audit->sentences, audit->figures.at[i]);
	}
	/* qsort() may not be given NULL. */
	vec_reserve(&audit->reports, 1);
	vec_reserve(&audit->sentences, 1);
	qsort(audit->reports.at, audit->reports.len, sizeof(*audit->reports.at),
	      compare_reports);
	for (size_t i = 0; i < audit->reports.len; i++)
		audit->reports.at[i]->rank = i;
	qsort(audit->sentences.at, audit->sentences.len,
	      sizeof(*audit->sentences.at), compare_places);
}

void audit_release(struct audit *audit)
{
	for (size_t i = 0; i < audit->reports.len; i++)
		free(audit->reports.at[i]);
	for (size_t i = 0; i < audit->sentences.len; i++)
		vec_release(&audit->sentences.at[i].citations);
	vec_release(&audit->reports);
	vec_release(&audit->sentences);
	vec_release(&audit->figures);
	intern_release(&audit->report_numbers);
	intern_release(&audit->sentence_numbers);
	store_release(&audit->store);
}

static int compare_findings(const void *a, const void *b)
{
	const struct audit_sentence *x = *(struct audit_sentence *const *)a;
	const struct audit_sentence *y = *(struct audit_sentence *const *)b;
	int order = finding_compare(x->finding, y->finding);

	return order ? order : ORDER(x, y);
}

struct sentence_list audit_worst_first(const struct audit *audit,
				       enum level level)
{
	struct sentence_list list = {0};

	for (size_t i = 0; i < audit->sentences.len; i++)
		if (audit->sentences.at[i].finding.level <= level)
			vec_push(&list, &audit->sentences.at[i]);
	if (list.len)
		qsort(list.at, list.len, sizeof(*list.at), compare_findings);
	return list;
}

struct census audit_census(struct audit_part part)
{
	struct census census = {0};
	bool whole = true;

	for (size_t i = 0; i < part.sentence_count; i++) {
		const struct audit_sentence *sentence = &part.sentences[i];
		enum level level = sentence->finding.level;

		census.levels[level]++;
		census.cited += sentence->citations.len > 0;
		census.checked += level <= LEVEL_DOUBTFUL ||
				  level == LEVEL_SUPPORTED ||
				  sentence->finding.kind == KIND_UNCONFIRMED;
	}
	for (size_t i = 0; i < part.report_count; i++) {
		census.total += part.reports[i]->sentence_count;
		whole = whole && part.reports[i]->has_record;
	}
	if (!whole || census.total < census.cited)
		census.total = 0;
	return census;
}

void census_describe(const struct census *census, struct buf *out)
{
	size_t all = census->total ? census->total : census->cited;

	buf_printf(out, "%zu of %zu %ssentence%s", census->checked, all,
		   all > census->total ? "cited " : "", all == 1 ? "" : "s");
}
