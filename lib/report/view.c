/*
 * The data in the page. A view is what it shows at one time: a report, or all
 * the sentences whose report's record is missing. Each is JSON of its own,
 * which the browser reads only when the view is opened.
 */
#include <math.h>

#include "core/output.h"
#include "report/document.h"
#include "report/formats.h"
#include "report/links.h"
#include "report/sentence.h"
#include "report/stress.h"
#include "stats/object.h"

struct writer {
	const struct audit *audit;
	bool blind;
	struct buf json;
	struct intern excerpts; /* hashes of those that the view has so far */
};

/* With no "<", JSON can neither end its element nor open one. */
static void write_json(struct str json)
{
	for (size_t at; (at = str_find(json, STR("<"))) != NOT_FOUND;
	     json = str_from(json, at + 1)) {
		output_write(str_slice(json, 0, at));
		output_write(STR("\\u003c"));
	}
	output_write(json);
}

/* Keeps the last byte, which tells object.h what to write next. */
static void write_so_far(struct buf *json)
{
	write_json(str_slice(buf_str(json), 0, json->len - 1));
	*json->ptr = json->ptr[json->len - 1];
	json->len = 1;
}

static void end_element(struct buf *json)
{
	write_json(buf_str(json));
	output_write(STR("}</script>\n"));
	buf_release(json);
}

static void add_text(struct buf *out, const char *key, struct str text)
{
	if (text.len)
		object_text(out, key, text);
}

/* Pieces of `text`, of which every second one is to be stressed. */
static void add_stressed(struct buf *out, const char *key, struct str text,
			 struct str words)
{
	object_open_list(out, key);
	for (struct str word; text.len;) {
		object_text(out, NULL, stress_cut(&text, words, &word));
		add_text(out, NULL, word);
	}
	object_close_list(out);
}

static void add_finding(struct buf *out, struct finding finding)
{
	object_text(out, "level", str_of(level_names[finding.level]));
	object_text(out, "finding", str_of(finding_title(finding)));
	object_count(out, "kind", finding.kind);
}

static void add_opinion(struct buf *out, const struct opinion *opinion,
			struct str claim)
{
	object_open_list(out, "quotes");
	for (struct str rest = opinion->evidence; rest.len;)
		add_stressed(out, NULL, str_cut(&rest, '\0'),
			     opinion->source_words);
	object_close_list(out);
	add_text(out, "reason", opinion->reason);
	if (opinion->claim_words.len)
		add_stressed(out, "claim", claim, opinion->claim_words);
}

/* Excerpts are most of the page's bytes, so a repeat is given by number. */
static void add_excerpt(struct writer *writer, struct str excerpt)
{
	uint64_t hash = str_hash(excerpt);
	size_t count = intern_count(&writer->excerpts);
	size_t number = intern_add(&writer->excerpts, STR_OF_VALUE(hash));

	if (number == count)
		object_text(&writer->json, "excerpt", excerpt);
	else
		object_count(&writer->json, "excerpt", number);
}

static void add_judgment(struct buf *out, const struct citation *citation,
			 struct str claim)
{
	struct buf link = {0};

	object_open_list(out, "notes");
	for (struct str rest = citation->notes; rest.len;)
		object_text(out, NULL, str_cut(&rest, '\0'));
	object_close_list(out);
	citation_add_link(&link, citation);
	add_text(out, "link", buf_str(&link));
	object_number(out, "p", round(citation->pair.fact.p * 100) / 100);
	add_finding(out, citation->finding);
	add_opinion(out, &citation->opinion, claim);
	buf_release(&link);
}

static void add_citation(struct writer *writer, const struct citation *citation,
			 struct str claim)
{
	struct buf *out = &writer->json;

	object_open(out, NULL);
	add_text(out, "id", citation->pair.id);
	add_text(out, "url", citation->pair.url);
	add_text(out, "marker", record_string(citation->record, "marker"));
	add_text(out, "title", citation_title(citation));
	add_excerpt(writer, record_string(citation->record, "source.text"));
	if (link_is_web(citation->pair.url))
		object_flag(out, "web", true);
	if (!writer->blind)
		add_judgment(out, citation, claim);
	object_close(out);
}

static void add_outcome(struct writer *writer,
			const struct audit_sentence *which,
			const struct sentence *sentence)
{
	struct buf *out = &writer->json;

	if (!which->report->has_record) {
		add_text(out, "report", buf_str(&which->report->name));
		add_text(out, "about", buf_str(&which->report->about));
	}
	add_finding(out, which->finding);
	add_text(out, "advice", str_of(finding_advice(which->finding)));
	if (writer->audit->baseline && outcome_is_new(which->signs))
		object_flag(out, "isNew", true);
	if (sentence->joint.reason.len) {
		object_open(out, "joint");
		add_opinion(out, &sentence->joint, sentence->claim);
		object_close(out);
	}
}

static void add_sentence(struct writer *writer,
			 const struct audit_sentence *which)
{
	/* Worst first would give the verdicts away. */
	struct sentence sentence =
		sentence_read(writer->audit, which, AS_WRITTEN);
	struct buf *out = &writer->json;

	object_open(out, NULL);
	object_open_list(out, "citations");
	for (size_t i = 0; i < sentence.citations.len; i++)
		add_citation(writer, &sentence.citations.at[i], sentence.claim);
	object_close_list(out);
	object_count(out, "line", which->line);
	object_text(out, "claim", sentence.claim);
	add_text(out, "context", sentence.context);
	if (!writer->blind)
		add_outcome(writer, which, &sentence);
	object_close(out);
	sentence_release(&sentence);
}

static void add_document(struct writer *writer, struct audit_part view)
{
	const struct audit_report *report = view.reports[0];
	struct pile pile = report->record;
	struct record *record = spool_pop(&writer->audit->spool, &pile);
	struct buf html = {0};
	const char *refusal =
		record ? document_render(&html,
					 record_string(record, "markdown"),
					 view.sentences, view.sentence_count)
		       : NULL;

	if (refusal)
		diag_fail("%.*s: not shown whole: %s", STR_ARG(report->name),
			  refusal);
	object_text(&writer->json, "document", buf_str(&html));
	buf_release(&html);
	record_free(record);
}

/* What reader.js opens. */
static void write_view(struct writer *writer, struct audit_part view)
{
	output_write(
		STR("<script type=\"application/json\" class=\"view-data\">"));
	add_document(writer, view);
	object_open_list(&writer->json, "sentences");
	for (size_t i = 0; i < view.sentence_count; i++) {
		add_sentence(writer, &view.sentences[i]);
		write_so_far(&writer->json);
	}
	object_close_list(&writer->json);
	end_element(&writer->json);
	intern_release(&writer->excerpts);
}

static void add_census(struct buf *out, struct audit_part part)
{
	struct census census = audit_census(part);

	object_open(out, "levels");
	for (enum level level = 0; level < LEVEL_COUNT; level++)
		object_count(out, level_names[level], census.levels[level]);
	object_close(out);
	object_count(out, "total", census.total);
	object_text(out, "checked", str_of(census.checked));
}

/* Its name and counts, for the page's heading and list of reports. */
static void add_entry(struct buf *out, struct audit_part view, bool blind)
{
	const struct audit_report *report = view.reports[0];

	object_open(out, NULL);
	add_text(out, "name",
		 view.report_count == 1
			 ? buf_str(&report->name)
			 : STR("Sentences from several reports"));
	add_text(out, "problem", buf_str(&report->problem));
	if (!blind && view.report_count == 1)
		add_text(out, "about", buf_str(&report->about));
	if (!blind)
		add_census(out, view);
	object_close(out);
}

/* All of them, so that saving over their file loses none. */
static void add_labels(struct buf *out, const struct labels *labels)
{
	object_open_list(out, "labels");
	for (size_t i = 0; labels && i < labels->entries.len; i++) {
		const int8_t *score = labels->entries.at[i].score;

		object_open_list(out, NULL);
		object_text(out, NULL, intern_key(&labels->ids, i));
		object_open(out, NULL);
		for (enum dimension d = 0; d < DIMENSION_COUNT; d++)
			if (score[d] != SCORE_NULL)
				object_number(out, dimension_name(d), score[d]);
		object_close(out);
		object_close_list(out);
	}
	object_close_list(out);
}

/* Takes the first view off `rest`, which must have a report. */
static struct audit_part cut_view(struct audit_part *rest)
{
	struct audit_part view = *rest;

	if (view.reports[0]->has_record) {
		view.report_count = 1;
		view.sentence_count = 0;
		while (view.sentence_count < rest->sentence_count &&
		       view.sentences[view.sentence_count].report ==
			       view.reports[0])
			view.sentence_count++;
	}
	rest->reports += view.report_count;
	rest->report_count -= view.report_count;
	rest->sentences += view.sentence_count;
	rest->sentence_count -= view.sentence_count;
	return view;
}

void format_html_data(const struct audit *audit, struct overview *overview)
{
	struct writer writer = {audit, !overview};
	struct buf *out = &writer.json;

	for (struct audit_part rest = audit_whole(audit);
	     audit->keep == KEEP_ALL && rest.report_count;)
		write_view(&writer, cut_view(&rest));
	output_write(
		STR("<script type=\"application/json\" id=\"audit-data\">"));
	object_open_list(out, "views");
	for (struct audit_part rest = audit_whole(audit); rest.report_count;) {
		add_entry(out, cut_view(&rest), writer.blind);
		write_so_far(out);
	}
	object_close_list(out);
	add_labels(out, audit->labels);
	object_flag(out, "blind", writer.blind);
	if (overview) {
		add_census(out, audit_whole(audit));
		overview_finish(overview, out);
	}
	end_element(out);
}
