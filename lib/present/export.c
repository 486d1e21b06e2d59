#include "present/export.h"

#include <unistd.h>

#include "core/output.h"
#include "core/scan.h"
#include "core/terminal.h"
#include "core/utf8.h"

/* Spreadsheets hold no more characters in a cell. */
#define MAX_CELL 32000

struct row {
	bool is_header;
	struct buf line, path, scratch;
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
static void add_text(struct buf *line, struct str given)
{
	struct buf text = {0};

	terminal_clean(&text, utf8_head(given, MAX_CELL));

	const char *quote = strpbrk(buf_cstr(&text), ",;\"") ? "\"" : "";
	struct str bare = str_trim(buf_str(&text));

	buf_puts(line, quote);
	if (bare.len && (strchr("=+-@", *bare.ptr) || would_be_rounded(bare)))
		buf_putc(line, '\'');
	for (size_t i = 0; i < text.len; i++) {
		if (text.ptr[i] == '"')
			buf_putc(line, '"');
		buf_putc(line, text.ptr[i]);
	}
	buf_puts(line, quote);
	buf_release(&text);
}

static void add_column(struct row *row, const char *suffix, struct str raw)
{
	jv_kind kind = scan_kind(raw);

	if (row->is_header) {
		buf_puts(&row->path, suffix);
		add_text(&row->line, buf_str(&row->path));
		row->path.len -= strlen(suffix);
	} else if (kind == JV_KIND_NUMBER) {
		buf_add(&row->line, raw);
	} else if (kind == JV_KIND_STRING) {
		add_text(&row->line, scan_string(raw, &row->scratch));
	} else if (kind != JV_KIND_NULL) {
		add_text(&row->line, raw);
	}
	buf_putc(&row->line, ',');
}

/* A group's values are the user's own, so each is one column. */
static void add_member(struct row *row, const struct scan *member,
		       bool users_own)
{
	size_t length = row->path.len;
	struct str key = scan_string(member->key, &row->scratch);
	bool is_group =
		!length && (str_is(key, "group") || str_is(key, "against"));
	bool is_interval = str_is(key, "ci") || str_ends(key, "_ci");
	struct scan scan = scan_begin(member->value);

	buf_puts(&row->path, length ? "." : "");
	buf_add(&row->path, key);
	if (!users_own && is_interval) {
		add_column(row, "_low",
			   scan_next(&scan) ? scan.value : STR("null"));
		add_column(row, "_high",
			   scan_next(&scan) ? scan.value : STR("null"));
	} else if (!users_own && scan.closer == '}') {
		while (scan_next(&scan))
			add_member(row, &scan, is_group);
	} else {
		add_column(row, "", member->value);
	}
	row->path.len = length;
}

static void write_row(struct str object, bool is_header)
{
	struct row row = {is_header};

	for (struct scan scan = scan_begin(object); scan_next(&scan);)
		if (!scan_key_is(scan.key, STR("type")))
			add_member(&row, &scan, false);
	row.line.len -= row.line.len > 0;
	buf_putc(&row.line, '\n');
	output_write(buf_str(&row.line));
	buf_release(&row.line);
	buf_release(&row.path);
	buf_release(&row.scratch);
}

void export_object(enum format format, struct buf *object)
{
	static bool started;

	if (format == FORMAT_JSON) {
		object_write(object);
		return;
	}
	object_close(object);
	if (!started)
		write_row(buf_str(object), true);
	started = true;
	write_row(buf_str(object), false);
	buf_release(object);
}
