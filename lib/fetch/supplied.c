#include "fetch/supplied.h"

#include <errno.h>
#include <unistd.h>

#include "core/file.h"
#include "core/intern.h"
#include "core/record.h"
#include "core/scan.h"
#include "fetch/options.h"
#include "net/url.h"

#define MAX_FILE_BYTES ((size_t)256 << 20)

struct row {
	struct record *record;
	char *path; /* or NULL */
	int status; /* or 0 */
};

struct supplied {
	struct intern keys;
	VEC(struct row) rows;
};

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
	*row = (struct row){record};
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

static void release_row(struct row *row)
{
	record_free(row->record);
	free(row->path);
}

/* The last row for a URL wins. */
static void add_row(struct supplied *supplied, struct row row)
{
	char *key = url_key(record_string(row.record, "url"));
	size_t number = intern_add(&supplied->keys, str_of(key));

	free(key);
	if (number == supplied->rows.len) {
		vec_push(&supplied->rows, row);
	} else {
		release_row(&supplied->rows.at[number]);
		supplied->rows.at[number] = row;
	}
}

static void add_file(struct supplied *supplied, const char *file)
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
			add_row(supplied, row);
		else
			release_row(&row);
	}
	input_release(&input);
}

struct supplied *supplied_open(const char *const *files, size_t count)
{
	struct supplied *supplied = xcalloc(1, sizeof(*supplied));

	for (size_t i = 0; i < count; i++)
		add_file(supplied, files[i]);
	return supplied;
}

void supplied_close(struct supplied *supplied)
{
	for (size_t i = 0; i < supplied->rows.len; i++)
		release_row(&supplied->rows.at[i]);
	vec_release(&supplied->rows);
	intern_release(&supplied->keys);
	free(supplied);
}

static struct source *read_page(const struct row *row, const char *url,
				struct str body)
{
	struct source *source = source_new(STATE_UNKNOWN, NULL);
	struct page *page = &source->page;
	struct page_response response = {
		.url = str_of(url),
		.cited_url = str_of(url),
		.status = row->status,
		.headers = str_of(row->path ? NULL
					    : "Content-Type: text/plain; "
					      "charset=utf-8\n"),
		.body = body,
		.seconds = fetch_options.timeout,
	};

	source_read(source, &response);
	source->via = VIA_SOURCES;
	source->status = row->status;
	if (page->state == STATE_OK && !row->status)
		page->state = STATE_SUPPLIED;
	return source;
}

static struct source *name_unreadable(const struct row *row)
{
	struct source *source =
		source_new(STATE_NOT_CACHED, "cannot read '%s': %s", row->path,
			   strerror(errno));

	record_fail(row->record, "%s", source->page.detail);
	source->via = VIA_SOURCES;
	return source;
}

bool supplied_has(const struct supplied *supplied, const char *key)
{
	return intern_find(&supplied->keys, str_of(key)) != NOT_FOUND;
}

struct source *supplied_get(const struct supplied *supplied, const char *key)
{
	size_t number = intern_find(&supplied->keys, str_of(key));

	if (number == NOT_FOUND)
		return NULL;
	const struct row *row = &supplied->rows.at[number];
	struct source *source;
	struct buf bytes = {0};

	if (!row->path)
		source = read_page(
			row, key,
			scan_string(record_raw(row->record, "text"), &bytes));
	else if (file_read(row->path, MAX_FILE_BYTES, &bytes))
		source = read_page(row, key, buf_str(&bytes));
	else
		source = name_unreadable(row);
	buf_release(&bytes);
	return source;
}
