#include "report/view.h"

#include "core/json.h"
#include "report/document.h"
#include "report/links.h"
#include "report/stress.h"

struct view {
	const struct audit *audit;
	bool blind;
	/* Most of the page's bytes: kept once each, and out of jv, which is
	 * slow. */
	struct intern excerpts;
};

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

static jv citation_json(struct view *view, const struct citation *citation,
			struct str claim)
{
	jv value = jv_object();

	set_text(&value, "id", citation->id);
	set_text(&value, "url", citation->url);
	set_text(&value, "marker", citation->marker);
	set_text(&value, "title", citation->title);
	json_set(&value, "excerpt",
		 jv_number((double)intern_add(&view->excerpts,
					      citation->excerpt)));
	if (link_is_web(citation->url))
		json_set(&value, "web", jv_true());
	if (view->blind)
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
static jv citations_json(struct view *view,
			 const struct audit_sentence *sentence)
{
	size_t count = sentence->citations.len;
	struct citation *sorted = xcalloc(count + 1, sizeof(*sorted));
	jv list = jv_array();

	for (size_t i = 0; i < count; i++)
		sorted[i] = sentence->citations.at[i];
	qsort(sorted, count, sizeof(*sorted), compare_markers);
	for (size_t i = 0; i < count; i++)
		list = jv_array_append(
			list, citation_json(view, &sorted[i], sentence->claim));
	free(sorted);
	return list;
}

static jv sentence_json(struct view *view,
			const struct audit_sentence *sentence)
{
	jv value = jv_object();
	const struct audit_report *report = sentence->report;

	json_set(&value, "citations", citations_json(view, sentence));
	json_set(&value, "line", jv_number((double)sentence->line));
	json_set(&value, "claim", json_of_str(sentence->claim));
	set_text(&value, "context", sentence->context);
	if (view->blind)
		return value;
	if (!report->has_record) {
		set_text(&value, "report", report->name);
		set_text(&value, "about", report->about);
	}
	set_finding(&value, sentence->finding);
	set_text(&value, "advice", str_of(finding_advice(sentence->finding)));
	if (view->audit->baseline && outcome_is_new(sentence->signs))
		json_set(&value, "isNew", jv_true());
	if (sentence->joint.reason.len) {
		jv joint = jv_object();

		set_opinion(&joint, &sentence->joint, sentence->claim);
		json_set(&value, "joint", joint);
	}
	return value;
}

static void add_document(struct buf *out, struct audit_part part)
{
	const struct audit_report *report = part.reports[0];
	struct buf html = {0};
	const char *refusal = document_render(
		&html, report->markdown, part.sentences, part.sentence_count);

	if (refusal)
		diag_fail("%.*s: not shown whole: %s", STR_ARG(report->name),
			  refusal);
	json_quote(out, buf_str(&html));
	buf_release(&html);
}

void view_format(struct buf *out, const struct audit *audit,
		 struct audit_part part, bool blind)
{
	struct view view = {audit, blind};

	buf_puts(out, "{\"document\":");
	add_document(out, part);
	buf_puts(out, ",\"sentences\":[");
	for (size_t i = 0; i < part.sentence_count; i++) {
		buf_puts(out, i ? "," : "");
		json_dump(out, sentence_json(&view, &part.sentences[i]));
	}
	buf_puts(out, "],\"excerpts\":[");
	for (size_t i = 0; i < intern_count(&view.excerpts); i++) {
		buf_puts(out, i ? "," : "");
		json_quote(out, intern_key(&view.excerpts, i));
	}
	buf_puts(out, "]}");
	intern_release(&view.excerpts);
}

void view_set_census(jv *object, struct audit_part part)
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

jv view_entry(struct audit_part part, bool blind)
{
	const struct audit_report *report = part.reports[0];
	jv value = jv_object();

	set_text(&value, "name",
		 report->has_record || part.report_count == 1
			 ? report->name
			 : STR("Sentences from several reports"));
	set_text(&value, "problem", report->problem);
	if (blind)
		return value;
	if (part.report_count == 1)
		set_text(&value, "about", report->about);
	view_set_census(&value, part);
	return value;
}

struct audit_part view_cut(struct audit_part *rest)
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
