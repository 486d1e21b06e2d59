/*
 * Fills in page.html. Each view is JSON of its own, which the browser reads
 * only when the view is opened.
 */
#include <nettle/base16.h>
#include <nettle/base64.h>

#include "core/digest.h"
#include "core/embed.h"
#include "core/json.h"
#include "core/output.h"
#include "report/formats.h"
#include "report/view.h"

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

/* Empties `json`. With no "<" it can neither end its element nor open one. */
static void write_data(const char *attribute, struct buf *json)
{
	output_write(STR("<script type=\"application/json\" "));
	output_write(str_of(attribute));
	output_write(STR(">"));
	for (struct str rest = buf_str(json); rest.len;) {
		output_write(str_cut(&rest, '<'));
		if (rest.len)
			output_write(STR("\\u003c"));
	}
	output_write(STR("</script>\n"));
	json->len = 0;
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
	struct buf json = {0};

	for (struct audit_part rest = audit_whole(audit); rest.report_count;) {
		struct audit_part view = view_cut(&rest);

		if (audit->keep_texts) {
			view_format(&json, audit, view, blind);
			write_data("class=\"view-data\"", &json);
		}
		entries = jv_array_append(entries, view_entry(view, blind));
	}
	json_set(&value, "views", entries);
	json_set(&value, "labels", labels_json(audit->labels));
	json_set(&value, "blind", jv_bool(blind));
	if (!blind) {
		view_set_census(&value, audit_whole(audit));
		json_set(&value, "overview", overview_finish(overview));
	}
	json_dump(&json, value);
	write_data("id=\"audit-data\"", &json);
	buf_release(&json);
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
