/* Fills in page.html. */
#include <nettle/base16.h>
#include <nettle/base64.h>

#include "core/digest.h"
#include "core/embed.h"
#include "core/output.h"
#include "report/formats.h"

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
			format_html_data(audit, overview);
	}
	buf_release(&script);
	buf_release(&style);
}
