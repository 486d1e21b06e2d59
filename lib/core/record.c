#include "core/record.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/output.h"
#include "core/scan.h"
#include "core/utf8.h"

struct record *record_new(void)
{
	return xcalloc(1, sizeof(struct record));
}

void record_free(struct record *record)
{
	if (!record)
		return;
	for (size_t i = 0; i < record->owned.len; i++)
		free(record->owned.at[i]);
	vec_release(&record->owned);
	vec_release(&record->members);
	free(record);
}

void record_fail(const struct record *record, const char *format, ...)
{
	char cause[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(cause, sizeof(cause), format, args);
	va_end(args);
	diag_fail("%s:%zu: %s", record->file, record->line, cause);
}

struct str record_keep(struct record *record, struct buf *bytes)
{
	size_t length = bytes->len;
	char *kept = buf_detach(bytes);

	vec_push(&record->owned, kept);
	return (struct str){kept, length};
}

/* In valid JSON a line break can only be space between tokens. */
static void join_lines(char *text, size_t length)
{
	for (const char *c = "\n\r"; *c; c++)
		for (char *at = text;
		     (at = memchr(at, *c, length - (size_t)(at - text)));)
			*at = ' ';
}

static bool find_members(struct record *record, struct str text)
{
	size_t valid = utf8_valid_prefix(text);
	struct scan scan = scan_begin(text);

	if (valid < text.len) {
		record_fail(record, "invalid UTF-8 at byte %zu", valid + 1);
		return false;
	}
	if (scan.closer == ']' || str_is(str_trim(text), "{")) {
		record_fail(record,
			    "expected one JSON object a line; convert the "
			    "file with \"jq -c %s\"",
			    scan.closer == ']' ? "'.[]'" : ".");
		return false;
	}
	vec_reserve(&record->members, 24);
	while (scan_next(&scan))
		vec_push(&record->members,
			 (struct member){scan.key, scan.value});
	if (!scan.error && str_trim(str_from(text, scan.at)).len)
		scan.error = "text after the end of the object";
	if (scan.error)
		record_fail(record, "malformed JSON at byte %zu: %s",
			    scan.at + 1, scan.error);
	return !scan.error;
}

struct record *record_parse(struct str text, const char *file, size_t line)
{
	struct record *record = record_new();
	char *copy = str_dup(text);

	record->file = file;
	record->line = line;
	record->size = text.len;
	vec_push(&record->owned, copy);
	if (!find_members(record, (struct str){copy, text.len})) {
		record_free(record);
		return NULL;
	}
	join_lines(copy, text.len);
	return record;
}

/* A file of another kind is named once, and not for each of its lines. */
static bool may_hold_records(struct input *input)
{
	struct str start = input_peek(input, 2);

	if (str_starts(start, "\x1f\x8b"))
		diag_fail("%s: compressed; unpack it with 'zcat FILE'",
			  input->name);
	else if (str_ends(str_of(input->name), ".md") &&
		 !str_starts(start, "{"))
		diag_fail("%s: a report, not records; give it to cite-extract "
			  "first",
			  input->name);
	else
		return true;
	return false;
}

static bool next_file_of_records(struct input *input)
{
	while (input_next_file(input))
		if (may_hold_records(input))
			return true;
	return false;
}

struct record *record_read(struct input *input)
{
	struct record *record = NULL;
	struct str line;

	while (!record) {
		while (!input_line(input, &line))
			if (!next_file_of_records(input))
				return NULL;
		/* Files joined by cat(1) keep their byte-order marks. */
		line = utf8_without_bom(line);
		if (str_trim(line).len)
			record = record_parse(line, input->name, input->line);
	}
	return record;
}

struct str record_raw(const struct record *record, const char *path)
{
	struct str wanted = str_of(path);
	struct str found = {0};

	for (size_t i = record->members.len; i-- && !found.len;)
		found = scan_member_path(record->members.at[i].key,
					 record->members.at[i].value, wanted);
	return found;
}

jv_kind record_kind(const struct record *record, const char *path)
{
	return scan_kind(record_raw(record, path));
}

bool record_has(const struct record *record, const char *path)
{
	jv_kind kind = record_kind(record, path);

	return kind != JV_KIND_INVALID && kind != JV_KIND_NULL;
}

struct str record_string(struct record *record, const char *path)
{
	struct buf unescaped = {0};
	struct str text = scan_string(record_raw(record, path), &unescaped);

	return unescaped.ptr ? record_keep(record, &unescaped) : text;
}

double record_number(const struct record *record, const char *path,
		     double otherwise)
{
	double number;

	return scan_number(record_raw(record, path), &number) ? number
							      : otherwise;
}

bool record_is(struct record *record, const char *type)
{
	if (!record_has(record, "type"))
		return strcmp(type, "pair") == 0;
	return str_is(record_string(record, "type"), type);
}

/* Takes over `value`, which is raw JSON. */
static void set_member(struct record *record, const char *key,
		       struct buf *value)
{
	struct str name = str_of(key);
	size_t split = value->len;
	bool replaced = false;

	json_quote(value, name);

	struct str both = record_keep(record, value);
	struct member member = {str_from(both, split),
				str_slice(both, 0, split)};

	for (size_t i = 0; i < record->members.len; i++) {
		if (scan_key_is(record->members.at[i].key, name)) {
			record->members.at[i] = member;
			replaced = true;
		}
	}
	if (!replaced)
		vec_push(&record->members, member);
}

void record_set_string(struct record *record, const char *key, struct str text)
{
	struct buf value = {0};

	json_quote(&value, text);
	set_member(record, key, &value);
}

void record_set_raw(struct record *record, const char *key, struct str raw)
{
	struct buf value = {0};

	buf_add(&value, raw);
	set_member(record, key, &value);
}

void record_delete(struct record *record, const char *key)
{
	size_t kept = 0;

	for (size_t i = 0; i < record->members.len; i++)
		if (!scan_key_is(record->members.at[i].key, str_of(key)))
			record->members.at[kept++] = record->members.at[i];
	record->members.len = kept;
}

void record_format(const struct record *record, struct buf *out)
{
	buf_putc(out, '{');
	for (size_t i = 0; i < record->members.len; i++) {
		if (i)
			buf_putc(out, ',');
		buf_add(out, record->members.at[i].key);
		buf_putc(out, ':');
		buf_add(out, record->members.at[i].value);
	}
	buf_puts(out, "}\n");
}

void record_write(const struct record *record)
{
	struct buf line = {0};

	buf_reserve(&line, record->size);
	record_format(record, &line);
	output_write(buf_str(&line));
	buf_release(&line);
}
