#include "fetch/supplied.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "core/file.h"
#include "core/intern.h"
#include "core/record.h"
#include "net/url.h"
#include "page/formats.h"

#define MAX_FILE_BYTES ((size_t)256 << 20)
/* Texts beyond so many bytes wait in a file with no name. */
#define MAX_HELD_BYTES ((size_t)8 << 20)

struct row {
	const char *file; /* where it was read */
	size_t line;
	int status; /* or 0 */
	char *path; /* or NULL for a text, which is these bytes of all: */
	size_t start, length;
};

static struct intern keys;
static VEC(struct row) rows;
static struct buf held;
static FILE *spilled;
static size_t text_bytes;

/* A relative name is taken from the folder of the file that gives it. */
static char *path_of(struct record *record)
{
	struct str name = record_string(record, "file");
	const char *slash = strrchr(record->file, '/');
	const char *home = getenv("HOME");

	if (!name.len)
		return NULL;
	if (home && str_starts(name, "~/"))
		return xasprintf("%s%.*s", home, STR_ARG(str_from(name, 1)));
	if (!slash || str_starts(name, "/") ||
	    str_starts(str_of(record->file), "/dev/"))
		return str_dup(name);
	return xasprintf("%.*s/%.*s", (int)(slash - record->file), record->file,
			 STR_ARG(name));
}

/* A table that was turned into JSON gives the number as a string. */
static bool read_status(struct record *record, int *status)
{
	struct str text = record_string(record, "status");
	double number = record_number(record, "status", 0);

	if (!record_has(record, "status") || (text.ptr && !text.len))
		return true;
	if (text.ptr) {
		char *digits = str_dup(text);

		number = strtod(digits, NULL);
		free(digits);
	}
	if (number >= 100 && number <= 999) {
		*status = (int)number;
		return true;
	}
	record_fail(record, "'status' must be a number from 100 to 999");
	return false;
}

/* False for a row that is wrong, or a blank that is still to be filled in. */
static bool read_row(struct record *record, struct row *row)
{
	*row = (struct row){record->file, record->line};
	if (!str_trim(record_string(record, "url")).len) {
		record_fail(record, "a source needs a 'url'");
		return false;
	}
	if (!record_expect(record, "file", JV_KIND_STRING) ||
	    !record_expect(record, "text", JV_KIND_STRING) ||
	    !read_status(record, &row->status))
		return false;
	row->path = path_of(record);
	if (row->path || row->status || record_has(record, "text"))
		return true;
	if (!record_raw(record, "file").len && !record_raw(record, "text").len)
		record_fail(record,
			    "a source needs a 'file', a 'text' or a 'status'");
	return false;
}

static void keep_text(struct str text)
{
	if (text_bytes + text.len <= MAX_HELD_BYTES)
		buf_add(&held, text);
	else if (!(spilled || (spilled = tmpfile())) ||
		 !file_write_all(fileno(spilled), text))
		diag_die("cannot keep the sources in a temporary file: %s",
			 strerror(errno));
	text_bytes += text.len;
}

/* The last row for a URL wins. */
static void add_row(struct record *record, struct row row)
{
	char *key = url_key(record_string(record, "url"));
	size_t number = intern_add(&keys, str_of(key));

	free(key);
	row.start = text_bytes;
	if (!row.path)
		keep_text(record_string(record, "text"));
	row.length = text_bytes - row.start;
	if (number == rows.len)
		vec_push(&rows, (struct row){0});
	free(rows.at[number].path);
	rows.at[number] = row;
}

void supplied_add(const char *file)
{
	char *files[] = {(char *)file, NULL};
	struct input input;
	struct row row;

	if (strcmp(file, "-") != 0 && access(file, R_OK))
		diag_die("cannot read the sources '%s': %s", file,
			 strerror(errno));
	input_init(&input, files);
	for (struct record *record; (record = record_read(&input));) {
		if (read_row(record, &row))
			add_row(record, row);
		record_free(record);
	}
	input_release(&input);
}

static bool read_body(const struct row *row, struct buf *body)
{
	if (row->path)
		return file_read(row->path, MAX_FILE_BYTES, body);
	buf_add(body, str_slice(buf_str(&held), row->start,
				row->start + row->length));
	if (body->len == row->length)
		return true;
	ssize_t got = pread(fileno(spilled), buf_reserve(body, row->length),
			    row->length, (off_t)(row->start - held.len));

	body->len = row->length;
	return got == (ssize_t)row->length;
}

static void read_page(struct source *source, const struct row *row,
		      const char *url, struct str body)
{
	const char *text_type = "Content-Type: text/plain; charset=utf-8\n";
	struct buf unpacked = {0};

	if (mhtml_unpack(body, &unpacked))
		body = buf_str(&unpacked);
	source->status = row->status;
	source_read(source,
		    (struct page_response){
			    .url = str_of(url),
			    .cited_url = str_of(url),
			    .headers = str_of(row->path ? NULL : text_type),
			    .body = body,
		    });
	buf_release(&unpacked);
	if (source->page.state == STATE_OK && !row->status)
		source->page.state = STATE_SUPPLIED;
}

bool supplied_has(struct str url)
{
	char *key = url_key(url);
	bool found = intern_find(&keys, str_of(key)) != NOT_FOUND;

	free(key);
	return found;
}

struct source *supplied_get(const char *key)
{
	size_t number = intern_find(&keys, str_of(key));

	if (number == NOT_FOUND)
		return NULL;
	const struct row *row = &rows.at[number];
	struct source *source = source_new(STATE_NOT_CACHED, NULL);
	struct buf bytes = {0};

	source->via = VIA_SOURCES;
	if (read_body(row, &bytes)) {
		read_page(source, row, key, buf_str(&bytes));
	} else {
		page_set_state(
			&source->page, STATE_NOT_CACHED, "cannot read '%s': %s",
			row->path ? row->path : row->file, strerror(errno));
		diag_fail("%s:%zu: %s", row->file, row->line,
			  source->page.detail);
	}
	buf_release(&bytes);
	return source;
}
