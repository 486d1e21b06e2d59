#include "present/export.h"

#include <unistd.h>

#include "core/output.h"
#include "core/scan.h"
#include "core/terminal.h"
#include "core/utf8.h"

/* Spreadsheets hold no more characters in a cell. */
#define MAX_CELL 32000

struct rows {
	bool has_header;
	struct buf header, values;
	struct buf path, scratch, text;
};

enum format format_or_default(int chosen)
{
	if (chosen != FORMAT_UNSET)
		return (enum format)chosen;
	return isatty(STDOUT_FILENO) ? FORMAT_TABLE : FORMAT_JSON;
}

/* Such as an id that happens to be all digits, or "1234e567". */
static bool would_be_rounded(struct str text)
{
	size_t others = 0, exponents = 0;

	for (size_t i = 0; i < text.len; i++) {
		exponents += text.ptr[i] == 'e';
		others += text.ptr[i] != 'e' && !ascii_is_digit(text.ptr[i]);
	}
	return text.len > 11 && !others && exponents < 2;
}

/* Quoted where any common separator would split it, as a locale may choose. */
static void add_text(struct buf *row, struct str given, struct buf *scratch)
{
	bool quoted = false;

	scratch->len = 0;
	terminal_clean(scratch, utf8_head(given, MAX_CELL));

	struct str text = buf_str(scratch), bare = str_trim(text);

	for (size_t i = 0; i < text.len; i++)
		quoted |= text.ptr[i] == ',' || text.ptr[i] == ';' ||
			  text.ptr[i] == '"';
	buf_puts(row, quoted ? "\"" : "");
	if (bare.len && (strchr("=+-@", *bare.ptr) || would_be_rounded(bare)))
		buf_putc(row, '\'');
	for (size_t i = 0; i < text.len; i++) {
		if (text.ptr[i] == '"')
			buf_putc(row, '"');
		buf_putc(row, text.ptr[i]);
	}
	buf_puts(row, quoted ? "\"" : "");
}

static void add_column(struct rows *rows, const char *suffix, struct str raw)
{
	size_t length = rows->path.len;
	jv_kind kind = scan_kind(raw);

	if (rows->has_header) {
		buf_puts(&rows->path, suffix);
		add_text(&rows->header, buf_str(&rows->path), &rows->text);
		buf_putc(&rows->header, ',');
		rows->path.len = length;
	}
	if (kind == JV_KIND_NUMBER)
		buf_add(&rows->values, raw);
	else if (kind != JV_KIND_NULL)
		add_text(&rows->values,
			 kind == JV_KIND_STRING
				 ? scan_string(raw, &rows->scratch)
				 : raw,
			 &rows->text);
	buf_putc(&rows->values, ',');
}

/* A group's values are the user's own, so each is one column. */
static void add_member(struct rows *rows, const struct scan *member,
		       bool users_own)
{
	size_t length = rows->path.len;
	struct str key = scan_string(member->key, &rows->scratch);
	bool is_group =
		!length && (str_is(key, "group") || str_is(key, "against"));
	bool is_interval = str_is(key, "ci") || str_ends(key, "_ci");
	struct scan scan = scan_begin(member->value);

	buf_puts(&rows->path, length ? "." : "");
	buf_add(&rows->path, key);
	if (!users_own && is_interval) {
		add_column(rows, "_low",
			   scan_next(&scan) ? scan.value : STR("null"));
		add_column(rows, "_high",
			   scan_next(&scan) ? scan.value : STR("null"));
	} else if (!users_own && scan.closer == '}') {
		while (scan_next(&scan))
			add_member(rows, &scan, is_group);
	} else {
		add_column(rows, "", member->value);
	}
	rows->path.len = length;
}

static void write_row(struct buf *row)
{
	row->len -= row->len > 0;
	buf_putc(row, '\n');
	output_write(buf_str(row));
}

void export_object(struct exporter *exporter, struct buf *object)
{
	struct rows rows = {.has_header = !exporter->started};

	if (exporter->format == FORMAT_JSON) {
		object_write(object);
		return;
	}
	object_close(object);
	for (struct scan scan = scan_begin(buf_str(object)); scan_next(&scan);)
		if (!scan_key_is(scan.key, STR("type")))
			add_member(&rows, &scan, false);
	if (rows.has_header)
		write_row(&rows.header);
	write_row(&rows.values);
	exporter->started = true;
	buf_release(&rows.header);
	buf_release(&rows.values);
	buf_release(&rows.path);
	buf_release(&rows.scratch);
	buf_release(&rows.text);
	buf_release(object);
}
