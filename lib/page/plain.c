#include "page/formats.h"

#include <cmark-gfm-core-extensions.h>
#include <pthread.h>
#include <utf8proc.h>

#include "core/utf8.h"
#include "markdown/bounds.h"
#include "page/layout.h"
#include "text/words.h"

/* A line outside these widths was not ended by a margin. */
#define MIN_WRAP 30
#define MAX_WRAP 200

/* cmark's time can grow with the square of this. */
#define MAX_MARKDOWN_BYTES (256 << 10)

/* What goes between two lines: a newline, or what the margin took away. */
static const char *joint(struct str above, struct str below, bool typeset)
{
	int32_t last = utf8_before(above, above.len), next = utf8_at(below, 0);
	bool runs_on = utf8proc_category(next) == UTF8PROC_CATEGORY_LL;

	if (str_find(above, STR("|")) != NOT_FOUND ||
	    str_find(below, STR("|")) != NOT_FOUND)
		return "\n";
	if (typeset && runs_on)
		return " ";
	if (above.len < MIN_WRAP || above.len > MAX_WRAP ||
	    (last < 0x80 && strchr(".!?:;{}", last)) || str_ends(above, "。"))
		return "\n";
	if (typeset && character_is_ideograph(next))
		return "";
	return runs_on || last == ',' || (typeset && next != 0x2022) ? " "
								     : "\n";
}

static void add_line(struct buf *out, struct str line)
{
	static const char *const ligatures[] = {"ff",  "fi", "fl", "ffi",
						"ffl", "st", "st"};
	size_t copied = 0;

	for (size_t at = 0; at < line.len;) {
		size_t start = at;
		int32_t c = utf8_next(line, &at);
		bool is_ligature = c >= 0xfb00 && c <= 0xfb06;

		if ((c >= ' ' || c == '\t') && !is_ligature)
			continue;
		buf_add(out, str_slice(line, copied, start));
		buf_puts(out, is_ligature	  ? ligatures[c - 0xfb00]
			      : ascii_is_space(c) ? " "
						  : "");
		copied = at;
	}
	buf_add(out, str_from(line, copied));
}

static struct str visible_part(struct str line)
{
	while (line.len && (unsigned char)line.ptr[line.len - 1] <= ' ')
		line.len--;
	return str_trim(line);
}

void plain_read(struct str text, bool typeset, struct buf *out)
{
	char separator = str_find(text, STR("\n")) == NOT_FOUND ? '\r' : '\n';
	struct str above = {0};

	while (text.len) {
		struct str line = visible_part(str_cut(&text, separator));

		if (line.len && above.len) {
			out->len--;
			buf_puts(out, joint(above, line, typeset));
		}
		if (line.len) {
			add_line(out, line);
			buf_putc(out, '\n');
		}
		above = line;
	}
}

void markdown_read(struct str text, struct buf *out)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (text.len > MAX_MARKDOWN_BYTES || bounds_check(text)) {
		plain_read(text, false, out);
		return;
	}
	pthread_once(&once, cmark_gfm_core_extensions_ensure_registered);
	cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);

	cmark_parser_attach_syntax_extension(
		parser, cmark_find_syntax_extension("table"));
	cmark_parser_feed(parser, text.ptr, text.len);
	cmark_node *document = cmark_parser_finish(parser);
	/* Its own HTML is kept, to be read and never shown. */
	char *html = cmark_render_html(document, CMARK_OPT_UNSAFE, NULL);

	layout_flatten(str_of(html), out);
	free(html);
	cmark_node_free(document);
	cmark_parser_free(parser);
}
