/* A line as a record: it must come back the same, and its strings be read. */
#include "core/record.h"
#include "core/scan.h"

#include "fuzz.h"

static void read_all(struct str raw)
{
	struct buf scratch = {0};
	struct str text = scan_string(raw, &scratch);
	double number;

	check_utf8(text);
	scan_number(raw, &number);
	scan_path(raw, STR("a.b"));
	for (struct scan scan = scan_begin(raw); scan_next(&scan);)
		read_all(scan.value);
	buf_release(&scratch);
}

void fuzz(struct str line)
{
	struct record *record = record_parse(line, "-", 1);
	struct buf once = {0}, twice = {0};

	if (!record)
		return;
	record_set_string(record, "line", line);
	assert(str_equal(record_string(record, "line"), line));
	record_format(record, &once);
	record_free(record);

	record = record_parse(buf_str(&once), "-", 1);
	assert(record);
	record_format(record, &twice);
	assert(str_equal(buf_str(&once), buf_str(&twice)));
	read_all(buf_str(&once));

	record_free(record);
	buf_release(&once);
	buf_release(&twice);
}
