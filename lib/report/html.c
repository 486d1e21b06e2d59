/*
 * Fills in page.html. A view is what the page shows at one time: a report, or
 * all the sentences whose report's record is missing. Each is JSON of its own,
 * which the browser reads only when the view is opened.
 */
#include <nettle/base16.h>
#include <nettle/base64.h>

#include "core/digest.h"
#include "core/embed.h"
#include "core/json.h"
#include "core/output.h"
#include "report/document.h"
#include "report/formats.h"
#include "report/links.h"
#include "report/stress.h"

EMBED(page_html, "lib/report/page.html")
EMBED(page_css, "lib/report/page.css")
EMBED(reader_css, "lib/report/reader.css")
EMBED(overview_css, "lib/report/overview.css")
EMBED(dom_js, "lib/report/dom.js")
EMBED(labels_js, "lib/report/labels.js")
EMBED(evidence_js, "lib/report/evidence.js")
EMBED(reader_js, "lib/report/reader.js")
EMBED(charts_js, "lib/report/charts.js")
EMBED(overview_js, "lib/report/overview.js")
EMBED(page_js, "lib/report/page.js")

static void set_text(jv *object, const char *key, struct str text)
{
	if (text.len)
		json_set(object, key, json_of_str(text));
}

/* Pieces of `text`, of which every second one is to be stressed. */
static jv stressed_json(struct str text, struct strings words)
{
	jv pieces = jv_array();

	for (struct str word; text.len;) {
		pieces = jv_array_append(
			pieces, json_of_str(stress_cut(&text, words, &word)));
		if (word.len)
			pieces = jv_array_append(pieces, json_of_str(word));
	}
	return pieces;
}

static void set_finding(jv *object, struct finding finding)
{
	json_set(object, "level", jv_string(level_name(finding.level)));
	json_set(object, "finding", jv_string(finding_title(finding)));
	json_set(object, "kind", jv_number(finding.kind));
}

static void set_opinion(jv *object, const struct opinion *opinion,
			struct str claim)
{
	jv quotes = jv_array();

	for (size_t i = 0; i < opinion->evidence.len; i++)
		quotes = jv_array_append(quotes,
					 stressed_json(opinion->evidence.at[i],
						       opinion->source_words));
	json_set(object, "quotes", quotes);
	set_text(object, "reason", opinion->reason);
	if (opinion->claim_words.len)
		json_set(object, "claim",
			 stressed_json(claim, opinion->claim_words));
}

static jv label_json(struct label label)
{
	jv value = jv_object();

	for (enum dimension d = 0; d < DIMENSION_COUNT; d++)
		if (label.score[d] != SCORE_NULL)
			json_set(&value, dimension_name(d),
				 jv_number(label.score[d]));
	return value;
}

static jv citation_json(const struct citation *citation, struct str claim,
			bool blind)
{
	jv value = jv_object();

	set_text(&value, "id", citation->id);
	set_text(&value, "url", citation->url);
	set_text(&value, "marker", citation->marker);
	set_text(&value, "title", citation->title);
	set_text(&value, "excerpt", citation->excerpt);
	if (link_is_web(citation->url))
		json_set(&value, "web", jv_true());
	if (blind)
		return value;

	jv notes = jv_array();

	for (size_t i = 0; i < citation->notes.len; i++)
		notes = jv_array_append(notes,
					json_of_str(citation->notes.at[i]));
	json_set(&value, "notes", notes);
	set_text(&value, "link", citation->link);
	json_set(&value, "p", json_of_rounded(citation->p, 2));
	set_finding(&value, citation->finding);
	set_opinion(&value, &citation->opinion, claim);
	return value;
}

static int compare_markers(const void *a, const void *b)
{
	const struct citation *x = a, *y = b;
	int order = store_compare(x->marker, y->marker);

	return order ? order : store_compare(x->url, y->url);
}

/* By marker, since worst first would give the verdicts away. */
static jv citations_json(const struct audit_sentence *sentence, bool blind)
{
	size_t count = sentence->citations.len;
	struct citation *sorted = xcalloc(count + 1, sizeof(*sorted));
	jv list = jv_array();

	for (size_t i = 0; i < count; i++)
		sorted[i] = sentence->citations.at[i];
	qsort(sorted, count, sizeof(*sorted), compare_markers);
	for (size_t i = 0; i < count; i++)
		list = jv_array_append(
			list,
			citation_json(&sorted[i], sentence->claim, blind));
	free(sorted);
	return list;
}

static jv sentence_json(const struct audit *audit,
			const struct audit_sentence *sentence, bool blind)
{
	jv value = jv_object();
	const struct audit_report *report = sentence->report;

	json_set(&value, "citations", citations_json(sentence, blind));
	json_set(&value, "line", jv_number((double)sentence->line));
	json_set(&value, "claim", json_of_str(sentence->claim));
	set_text(&value, "context", sentence->context);
	if (blind)
		return value;
	if (!report->has_record) {
		set_text(&value, "report", report->name);
		set_text(&value, "about", report->about);
	}
	set_finding(&value, sentence->finding);
	set_text(&value, "advice", str_of(kind_advice(sentence->finding.kind)));
	if (audit->baseline && outcome_is_new(sentence->signs))
		json_set(&value, "isNew", jv_true());
	if (sentence->joint.reason.len) {
		jv joint = jv_object();

		set_opinion(&joint, &sentence->joint, sentence->claim);
		json_set(&value, "joint", joint);
	}
	return value;
}

/* With no "<" in it, JSON can neither end its element nor open a comment. */
static void write_data(const char *attribute, jv consumed)
{
	struct buf json = {0};

	json_dump(&json, consumed);
	output_write(STR("<script type=\"application/json\" "));
	output_write(str_of(attribute));
	output_write(STR(">"));
	for (struct str rest = buf_str(&json); rest.len;) {
		output_write(str_cut(&rest, '<'));
		if (rest.len)
			output_write(STR("\\u003c"));
	}
	output_write(STR("</script>\n"));
	buf_release(&json);
}

static void write_view(const struct audit *audit, struct audit_part view,
		       bool blind)
{
	jv value = jv_object(), sentences = jv_array();
	struct buf html = {0};

	for (size_t i = 0; i < view.sentence_count; i++)
		sentences = jv_array_append(
			sentences,
			sentence_json(audit, &view.sentences[i], blind));

	const struct audit_report *report = view.reports[0];
	const char *refusal = document_render(
		&html, report->markdown, view.sentences, view.sentence_count);

	if (refusal)
		diag_fail("%.*s: not shown whole: %s", STR_ARG(report->name),
			  refusal);
	json_set(&value, "sentences", sentences);
	json_set(&value, "document", json_of_str(buf_str(&html)));
	write_data("class=\"view-data\"", value);
	buf_release(&html);
}

static void set_census(jv *object, struct audit_part part)
{
	struct census census = audit_census(part);
	struct buf text = {0};
	jv levels = jv_object();

	for (enum level level = 0; level < LEVEL_COUNT; level++)
		json_set(&levels, level_name(level),
			 jv_number((double)census.levels[level]));
	census_describe(&census, &text);
	json_set(object, "levels", levels);
	json_set(object, "total", jv_number((double)census.total));
	set_text(object, "checked", buf_str(&text));
	buf_release(&text);
}

static jv entry_json(struct audit_part view, bool blind)
{
	const struct audit_report *report = view.reports[0];
	jv value = jv_object();

	set_text(&value, "name",
		 report->has_record || view.report_count == 1
			 ? report->name
			 : STR("Sentences from several reports"));
	set_text(&value, "problem", report->problem);
	if (blind)
		return value;
	if (view.report_count == 1)
		set_text(&value, "about", report->about);
	set_census(&value, view);
	return value;
}

/* Takes the first view off `rest`. */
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

/* All of them, so that saving over their file loses none. */
static jv labels_json(const struct labels *labels)
{
	jv list = jv_array();

	for (size_t i = 0; i < labels_count(labels); i++) {
		struct str id;
		struct label label = labels_at(labels, i, &id);

		list = jv_array_append(
			list, JV_ARRAY(json_of_str(id), label_json(label)));
	}
	return list;
}

static void write_all_data(const struct audit *audit, struct overview *overview)
{
	jv value = jv_object(), entries = jv_array();
	bool blind = !overview;

	for (struct audit_part rest = audit_whole(audit); rest.report_count;) {
		struct audit_part view = cut_view(&rest);

		if (audit->keep_texts)
			write_view(audit, view, blind);
		entries = jv_array_append(entries, entry_json(view, blind));
	}
	json_set(&value, "views", entries);
	json_set(&value, "labels", labels_json(audit->labels));
	json_set(&value, "blind", jv_bool(blind));
	if (!blind) {
		set_census(&value, audit_whole(audit));
		json_set(&value, "overview", overview_finish(overview));
	}
	write_data("id=\"audit-data\"", value);
}

/* The policy names our style and script by hash, so that no other can run. */
static void write_hash(struct str content)
{
	struct digest digest = digest_of(content);
	struct base16_decode_ctx decoder;
	uint8_t bytes[sizeof(digest.hex) / 2];
	char text[BASE64_ENCODE_RAW_LENGTH(sizeof(bytes))];

	base16_decode_init(&decoder);
	for (size_t i = 0; digest.hex[i]; i++)
		base16_decode_single(&decoder, &bytes[i / 2], digest.hex[i]);
	base64_encode_raw(text, sizeof(bytes), bytes);
	output_write((struct str){text, sizeof(text)});
}

void format_html(const struct audit *audit, struct overview *overview)
{
	const struct str scripts[] = {dom_js(),	   labels_js(), evidence_js(),
				      reader_js(), charts_js(), overview_js(),
				      page_js()};
	const struct str sheets[] = {page_css(), reader_css(), overview_css()};
	struct buf script = {0}, style = {0};

	for (size_t i = 0; i < COUNT(scripts); i++)
		buf_add(&script, scripts[i]);
	for (size_t i = 0; i < COUNT(sheets); i++)
		buf_add(&style, sheets[i]);
	for (struct str rest = page_html(); rest.len;) {
		output_write(str_cut(&rest, '@'));

		struct str blank = str_cut(&rest, '@');

		if (str_is(blank, "STYLE"))
			output_write(buf_str(&style));
		else if (str_is(blank, "STYLE_HASH"))
			write_hash(buf_str(&style));
		else if (str_is(blank, "SCRIPT"))
			output_write(buf_str(&script));
		else if (str_is(blank, "SCRIPT_HASH"))
			write_hash(buf_str(&script));
		else if (str_is(blank, "DATA"))
			write_all_data(audit, overview);
	}
	buf_release(&script);
	buf_release(&style);
}
