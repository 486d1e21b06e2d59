/* JSON, XML and CSV as lines in which each value can be told by its name. */
#include <csv.h>

#include "core/scan.h"
#include "page/formats.h"
#include "page/layout.h"
#include "page/sax.h"

#define MAX_JSON_DEPTH 16
#define MAX_LABEL 80
#define SEPARATOR_WINDOW 4096

/* A longer value is prose, which its name would only interrupt. */
#define MAX_LABELLED 80

/* Feeds and APIs carry HTML in their strings. */
static void add_value(struct buf *out, struct str value)
{
	if (str_find(value, STR("</")) != NOT_FOUND) {
		char *text = layout_phrase(value);

		buf_puts(out, text);
		free(text);
		return;
	}
	value = str_trim(value);
	for (size_t i = 0; i < value.len; i++)
		if ((unsigned char)value.ptr[i] > ' ')
			buf_putc(out, value.ptr[i]);
		else if (i && (unsigned char)value.ptr[i - 1] > ' ')
			buf_putc(out, ' ');
}

static void add_raw(struct buf *out, struct str raw)
{
	struct buf scratch = {0};

	add_value(out, *raw.ptr == '"' ? scan_string(raw, &scratch) : raw);
	buf_release(&scratch);
}

/* Its plain values on one line, then whatever it nests. */
static bool add_container(struct buf *out, struct str label, struct str raw,
			  int depth)
{
	struct scan scan = scan_begin(raw);
	size_t start = out->len;

	while (scan_next(&scan)) {
		if (scan_is_container(scan.value) && depth < MAX_JSON_DEPTH)
			continue;
		if (out->len > start) {
			buf_puts(out, scan.key.len ? "; " : ", ");
		} else if (label.len && label.len <= MAX_LABEL) {
			add_raw(out, label);
			buf_puts(out, ": ");
		}
		if (scan.key.len) {
			add_raw(out, scan.key);
			buf_puts(out, ": ");
		}
		add_raw(out, scan.value);
	}
	if (scan.error)
		return false;
	if (out->len > start)
		buf_putc(out, '\n');
	for (scan = scan_begin(raw);
	     depth < MAX_JSON_DEPTH && scan_next(&scan);) {
		/* An array's name is repeated, but must not swamp its items. */
		bool inherits =
			!scan.key.len && label.len <= 4 * scan.value.len;

		if (scan_is_container(scan.value))
			add_container(out, inherits ? label : scan.key,
				      scan.value, depth + 1);
	}
	return true;
}

void json_read(struct str text, struct buf *out)
{
	size_t start = out->len;

	if (add_container(out, STR(""), str_trim(text), 0))
		return;
	out->len = start;
	plain_read(text, false, out);
}

struct xml_reader {
	struct buf *out;
	struct buf line, label;
	size_t depth;
	/* Of the outermost element whose own text is on the line, or 0. */
	size_t text_depth;
};

static void end_line(struct xml_reader *reader)
{
	struct str line = str_trim(buf_str(&reader->line));

	if (line.len && line.len <= MAX_LABELLED && reader->label.len)
		buf_printf(reader->out, "%s: ", buf_cstr(&reader->label));
	if (line.len) {
		add_value(reader->out, line);
		buf_putc(reader->out, '\n');
	}
	reader->line.len = reader->label.len = reader->text_depth = 0;
}

static void on_start(void *context, const xmlChar *name,
		     const xmlChar **attributes)
{
	struct xml_reader *reader = context;
	bool within_text =
		reader->text_depth && reader->text_depth <= reader->depth;

	reader->depth++;
	if (within_text) {
		if (xmlStrEqual(name, (const xmlChar *)"sup"))
			buf_putc(&reader->line, '^');
		return;
	}
	end_line(reader);
	buf_puts(&reader->label, (const char *)name);
	/* Statistics often come as the attributes of empty elements. */
	for (; attributes && attributes[0]; attributes += 2)
		if (!xmlStrchr(attributes[0], ':') && attributes[1] &&
		    !xmlStrchr(attributes[1], '/'))
			buf_printf(&reader->label, " %s=%s", attributes[0],
				   attributes[1]);
}

static void on_end(void *context, const xmlChar *name)
{
	struct xml_reader *reader = context;

	if (!reader->text_depth &&
	    reader->label.len > (size_t)xmlStrlen(name)) {
		buf_add(&reader->line, buf_str(&reader->label));
		reader->label.len = 0;
		end_line(reader);
	} else if (reader->text_depth > reader->depth) {
		end_line(reader);
	}
	reader->depth--;
}

static void on_text(void *context, const xmlChar *bytes, int count)
{
	struct xml_reader *reader = context;
	struct str text = {(const char *)bytes, (size_t)count};

	buf_add(&reader->line, text);
	if (!str_trim(text).len)
		return;
	if (reader->text_depth > reader->depth)
		reader->label.len = 0;
	if (!reader->text_depth || reader->text_depth > reader->depth)
		reader->text_depth = reader->depth;
}

void xml_read(struct str text, struct buf *out)
{
	/* With no handler to look one up, no entity is expanded or fetched. */
	xmlSAXHandler handler = {.startElement = on_start,
				 .endElement = on_end,
				 .characters = on_text,
				 .cdataBlock = on_text};
	struct xml_reader reader = {out};
	size_t start = out->len;

	text = str_trim(text);
	bool well_formed = sax_parse_xml(&handler, &reader, text);

	end_line(&reader);
	if (!well_formed) {
		out->len = start;
		layout_flatten(text, out);
	}
	buf_release(&reader.line);
	buf_release(&reader.label);
}

struct csv_reader {
	struct buf *out;
	size_t cells;
};

static void on_cell(void *bytes, size_t count, void *context)
{
	struct csv_reader *reader = context;

	if (reader->cells++)
		buf_puts(reader->out, " | ");
	add_value(reader->out, (struct str){bytes, count});
}

static void on_row(int terminator, void *context)
{
	struct csv_reader *reader = context;

	(void)terminator;
	buf_putc(reader->out, '\n');
	reader->cells = 0;
}

static unsigned char separator_of(struct str text)
{
	size_t counts[256] = {0};
	unsigned char separator = ',';

	for (size_t i = 0; i < MIN(text.len, SEPARATOR_WINDOW); i++)
		counts[(unsigned char)text.ptr[i]]++;
	/* Beside either of these, commas are likely to be decimal. */
	if (counts[';'] * 2 > counts[','])
		separator = ';';
	return counts['\t'] * 2 > counts[separator] ? '\t' : separator;
}

void csv_read(struct str text, struct buf *out)
{
	struct csv_reader reader = {out};
	struct csv_parser parser;

	csv_init(&parser, 0);
	csv_set_delim(&parser, separator_of(text));
	csv_set_blk_size(&parser, text.len + 1);
	csv_parse(&parser, text.ptr, text.len, on_cell, on_row, &reader);
	csv_fini(&parser, on_cell, on_row, &reader);
	csv_free(&parser);
}
