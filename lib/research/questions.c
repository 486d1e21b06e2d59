#include "research/questions.h"

#include "core/digest.h"
#include "core/scan.h"
#include "core/table.h"
#include "core/utf8.h"
#include "research/browsecomp.h"
#include "text/pattern.h"

#define PROMPT_NAMES "prompt|question|problem|query"
#define MAX_FILE_BYTES ((size_t)INPUT_MAX_LINE_MIB << 20)
/* How far into a file its header is looked for. */
#define HEADER_REACH 1024

enum column {
	COLUMN_PROMPT,
	COLUMN_ID,
	COLUMN_TOPIC,
	COLUMN_CANARY,
};

struct reader {
	struct input input;
	question_take *take;
	void *context;
};

static bool matches(struct pattern *pattern, struct str text)
{
	return pattern_find(
		pattern, str_slice(text, 0, utf8_valid_prefix(text)), 0, NULL);
}

/* Benchmarks have a `type` of their own for their questions. */
static bool may_ask(struct record *record)
{
	return !record_has(record, "type") ||
	       !(record_is(record, "pair") || record_is(record, "report") ||
		 record_is(record, "summary") || record_is(record, "plan"));
}

bool is_question(struct record *record)
{
	struct str prompt = record_string(record, "prompt");

	return may_ask(record) && str_trim(prompt).len &&
	       prompt.len <= QUESTION_MAX_BYTES;
}

static void complete(struct record *record)
{
	static const char *const names[] = {"prompt", "question", "problem",
					    "query"};
	struct str prompt = {0};

	for (size_t i = 0; i < COUNT(names) && !prompt.len; i++)
		prompt = record_string(record, names[i]);
	if (!str_trim(prompt).len) {
		record_fail(record, "no question: expected the text 'prompt'");
		return;
	}
	if (prompt.len > QUESTION_MAX_BYTES)
		record_fail(record, "question longer than the limit of %zu MiB",
			    QUESTION_MAX_BYTES >> 20);
	/* Not its line number, which splitting the file would change. */
	if (!record_has(record, "id")) {
		struct digest digest = digest_of(prompt);

		record_set_string(record, "id", digest_short(&digest));
	}
	if (!record_string(record, "prompt").len)
		record_set_string(record, "prompt", prompt);
}

static void deliver(struct reader *reader, struct record *record)
{
	if (!record)
		return;
	if (may_ask(record))
		complete(record);
	reader->take(reader->context, record);
}

/* NULL, once it has named the cause, where `text` is not UTF-8. */
static struct record *record_for(const struct reader *reader, struct str text,
				 size_t line)
{
	if (utf8_valid_prefix(text) < text.len ||
	    memchr(text.ptr, 0, text.len)) {
		diag_fail("%s:%zu: not UTF-8 text; save the file as that",
			  reader->input.name, line);
		return NULL;
	}

	struct record *record = record_new();

	record->file = reader->input.name;
	record->line = line;
	record->size = text.len;
	record_set(record, "id", jv_null());
	record_set_string(record, "prompt", text);
	return record;
}

static void read_lines(struct reader *reader, bool are_records)
{
	struct input *input = &reader->input;

	for (struct str line; input_line(input, &line);) {
		line = str_trim(utf8_without_bom(line));
		if (line.len && (are_records || str_starts(line, "{\""))) {
			deliver(reader,
				record_parse(line, input->name, input->line));
			continue;
		}
		/* Old Macintosh files end lines in a carriage return alone. */
		while (line.len) {
			struct str text = str_trim(str_cut(&line, '\r'));

			if (text.len && !str_starts(text, "# "))
				deliver(reader,
					record_for(reader, text, input->line));
		}
	}
}

/* A question's `line` is its place in the array. */
static void read_array(struct reader *reader, struct str text)
{
	const char *name = reader->input.name;
	struct scan items = scan_begin(text);
	struct buf scratch = {0};

	for (size_t place = 1; scan_next(&items); place++) {
		struct str line = scan_string(items.value, &scratch);

		deliver(reader,
			line.len ? record_for(reader, line, place)
				 : record_parse(items.value, name, place));
	}
	if (!items.error && str_trim(str_from(text, items.at)).len)
		items.error = "text after the end of the array";
	if (items.error)
		diag_fail("%s: malformed JSON at byte %zu: %s", name,
			  items.at + 1, items.error);
	buf_release(&scratch);
}

static void take_row(void *context, const struct str *cells, size_t row)
{
	static struct pattern integer = {"^(?:0|[1-9][0-9]{0,14})(?:\\.0)?\\z"};
	struct reader *reader = context;
	struct str prompt = cells[COLUMN_PROMPT], id = cells[COLUMN_ID];
	struct str canary = cells[COLUMN_CANARY];
	struct buf decoded = {0};
	struct record *record = NULL;

	if (!prompt.len)
		diag_fail("%s:%zu: a row without a question",
			  reader->input.name, row);
	else if (canary.len && !browsecomp_decode(&decoded, prompt, canary))
		diag_fail(
			"%s:%zu: the question does not decode with its canary",
			reader->input.name, row);
	else
		record = record_for(
			reader, canary.len ? buf_str(&decoded) : prompt, row);
	buf_release(&decoded);
	if (!record)
		return;
	if (utf8_valid_prefix(id) == id.len && matches(&integer, id))
		record_set_raw(record, "id", str_cut(&id, '.'));
	else if (id.len)
		record_set_string(record, "id", id);
	if (cells[COLUMN_TOPIC].len)
		record_set_string(record, "topic", cells[COLUMN_TOPIC]);
	/* It travels with the question, for crawlers to filter it out. */
	if (canary.len)
		record_set_string(record, "canary", canary);
	deliver(reader, record);
}

static void read_table(struct reader *reader, struct str text)
{
	static const struct table table = {
		.headings =
			{
				[COLUMN_PROMPT] = PROMPT_NAMES "|questions",
				[COLUMN_ID] = "id",
				[COLUMN_TOPIC] = "topic|problemtopic",
				[COLUMN_CANARY] = "canary",
			},
		.required = {1 << COLUMN_PROMPT},
		.take = take_row,
	};

	if (!table_read(&table, text, reader->input.name, reader))
		diag_fail("%s: no questions: expected a column named 'prompt', "
			  "'question', 'problem' or 'query'",
			  reader->input.name);
}

static void read_whole(struct reader *reader,
		       void (*read)(struct reader *, struct str))
{
	struct str text = input_peek(&reader->input, MAX_FILE_BYTES + 1);

	if (text.len > MAX_FILE_BYTES)
		diag_fail("%s: larger than the limit of %d MiB",
			  reader->input.name, INPUT_MAX_LINE_MIB);
	else
		read(reader, text);
}

#define HEADING " *+\"?(?:[\\w.#]++(?: [\\w.]++)?)?\"? *+"
#define SEPARATOR "[,;\\t|]"

/*
 * Questions have commas too. So a header has no cell of over two words, and no
 * question mark above it.
 */
static bool is_table(const char *name, struct str start)
{
	static struct pattern table_name = {"(?i)\\.[ct]sv\\z"};
	static struct pattern header = {"(?im)\\A[^?？]*?^(?:" HEADING SEPARATOR
					")* *\"?(?:" PROMPT_NAMES
					"|questions)\"? *(?:" SEPARATOR HEADING
					")*\\r?$"};

	return matches(&table_name, str_of(name)) || matches(&header, start);
}

static void read_file(struct reader *reader)
{
	static struct pattern array = {"^\\[\\s*(?:[{\"\\]]|\\z)"};
	/* A remark above the first record is an error, and not a question. */
	static struct pattern records = {"\\A\\{|\\n\\{\""};
	struct input *input = &reader->input;

	input_peek_line(input);

	/* What has arrived, so that a slow writer's first line is not held. */
	struct str start =
		str_slice(str_trim(input_peek(input, 0)), 0, HEADER_REACH);

	if (!start.len)
		return;
	if (matches(&array, start))
		read_whole(reader, read_array);
	else if (matches(&records, start))
		read_lines(reader, true);
	else if (str_starts(start, "PK\3\4"))
		diag_fail("%s: a workbook or an archive; save it as CSV",
			  input->name);
	else if (is_table(input->name, start))
		read_whole(reader, read_table);
	else
		read_lines(reader, false);
}

void questions_read(char *const *files, question_take *take, void *context)
{
	struct reader reader = {.take = take, .context = context};

	input_init(&reader.input, files);
	while (input_next_file(&reader.input))
		read_file(&reader);
	input_release(&reader.input);
}
