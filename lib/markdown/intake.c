#include "markdown/intake.h"

#include <errno.h>

#include "core/scan.h"
#include "markdown/bounds.h"
#include "markdown/emit.h"
#include "markdown/formats.h"
#include "markdown/reply.h"
#include "markdown/urls.h"
#include "text/phrase.h"
#include "text/wordlist.h"

#define MAX_META_BYTES 256
#define MAX_FIELDS 1000
/* JSON that is not one record a line has to be held whole. */
#define MAX_JSON_MIB 1024

static const char *const report_fields[] = {"article", "report", "output"};
static const char our_types[] = "|pair|report|summary|agreement|";

/* One report on its way through. */
struct job {
	const struct intake_settings *settings;
	char *place; /* for messages */
	struct report_identity identity;
	struct buf meta;
	struct intern seen;
	struct extraction extraction;
};

static bool is_brief(struct str raw, struct buf *scratch)
{
	if (scan_kind(raw) == JV_KIND_STRING)
		return scan_string(raw, scratch).len < MAX_META_BYTES;
	return !scan_is_container(raw) && raw.len < MAX_META_BYTES;
}

/* `record` is the report's own, or NULL. `field` holds its text. */
static void set_meta(struct job *job, const struct record *record,
		     const char *field)
{
	struct record *meta = record_new();
	const struct record *layers[] = {record, job->settings->meta};
	struct buf scratch = {0};

	for (size_t layer = !record; layer < COUNT(layers); layer++)
		for (size_t i = 0; i < layers[layer]->members.len; i++) {
			struct member member = layers[layer]->members.at[i];
			char *key = str_dup(scan_string(member.key, &scratch));

			if (layer || (strcmp(key, "id") != 0 &&
				      strcmp(key, "error") != 0 &&
				      strcmp(key, field) != 0 &&
				      is_brief(member.value, &scratch)))
				record_set_raw(meta, key, member.value);
			free(key);
		}
	record_format(meta, &job->meta);
	job->identity.meta = str_trim(buf_str(&job->meta));
	record_free(meta);
	buf_release(&scratch);
}

static void set_seen(struct job *job, const struct record *record)
{
	struct buf url = {0}, key = {0};

	if (record_kind(record, "urls_seen") != JV_KIND_ARRAY)
		return;
	for (struct scan urls = scan_begin(record_raw(record, "urls_seen"));
	     scan_next(&urls);)
		intern_add(&job->seen,
			   url_page_key(scan_string(urls.value, &url), &key));
	job->identity.seen = &job->seen;
	buf_release(&url);
	buf_release(&key);
}

static void fail(const struct job *job, struct str cause)
{
	diag_fail("%s: %.*s", job->place, STR_ARG(cause));
	emit_records(&job->identity, &(struct extraction){0}, cause);
}

/* Perplexity's answers are often stored with their URLs beside the text. */
static void supply_citations(struct document *document, struct str array)
{
	struct buf label = {0}, url = {0};
	size_t number = 0;

	for (struct scan urls = scan_begin(array); scan_next(&urls);
	     label.len = 0) {
		buf_add_number(&label, ++number);
		sources_supply(document, buf_str(&label),
			       scan_string(urls.value, &url), STR(""));
	}
	buf_release(&label);
	buf_release(&url);
}

/* `citations` is raw JSON, and serves only a report that numbers no sources. */
static void extract(struct job *job, struct str markdown, struct str citations)
{
	struct extraction *extraction = &job->extraction;
	bool backward = job->settings->backward;
	const char *refusal = extraction_run(extraction, markdown, backward);

	if (!refusal && !extraction->document.sources.numbered &&
	    str_starts(phrase_trim(citations, "[ \t\r\n", ""), "\"http")) {
		extraction_release(extraction);
		*extraction = (struct extraction){0};
		supply_citations(&extraction->document, citations);
		refusal = extraction_run(extraction, markdown, backward);
	}
	if (!refusal)
		refusal = emit_records(&job->identity, extraction,
				       (struct str){0});
	if (refusal)
		fail(job, str_of(refusal));
}

static void job_release(struct job *job)
{
	free(job->place);
	buf_release(&job->meta);
	intern_release(&job->seen);
	extraction_release(&job->extraction);
}

static size_t count_lines(struct str text)
{
	size_t count = 0;

	for (size_t i = 0; i < text.len; i++)
		count += text.ptr[i] == '\n';
	return count;
}

static void read_markdown(struct input *input,
			  const struct intake_settings *settings)
{
	struct str text = input_peek(input, REPORT_MAX_BYTES + 1);
	struct job job = {
		settings, xasprintf("%s", input->name), {str_of(input->name)}};
	const char *objection = format_objection(input->name, text);
	size_t valid = utf8_valid_prefix(text);

	set_meta(&job, NULL, "");
	if (input->failed) {
		emit_records(&job.identity, &job.extraction,
			     STR("it could not be read"));
	} else if (objection || text.len > REPORT_MAX_BYTES) {
		fail(&job, str_of(objection ? objection : TOO_LARGE));
	} else if (valid < text.len) {
		char *cause =
			xasprintf("line %zu is not UTF-8; convert it with "
				  "'iconv -f WINDOWS-1252 -t UTF-8 FILE', or "
				  "name its encoding there",
				  count_lines(str_slice(text, 0, valid)) + 1);

		fail(&job, str_of(cause));
		free(cause);
	} else {
		if (strcmp(input->name, "-") != 0)
			storm_supply(&job.extraction.document, input->name);
		extract(&job, text, STR(""));
	}
	job_release(&job);
}

/* The first field that holds text, or else the first that is there at all. */
static const char *report_field_of(const struct record *record,
				   const struct intake_settings *settings)
{
	const char *present = NULL;

	if (settings->field)
		return settings->field;
	for (size_t i = 0; i < COUNT(report_fields); i++) {
		jv_kind kind = record_kind(record, report_fields[i]);

		if (kind == JV_KIND_STRING)
			return report_fields[i];
		if (!present && kind != JV_KIND_INVALID)
			present = report_fields[i];
	}
	return present ? present : report_fields[0];
}

static void fail_without_text(const struct job *job, struct record *record,
			      const char *field)
{
	struct str given = record_string(record, "error");
	char *cause;

	if (!given.len)
		given = record_string(record, "error.message");
	if (given.len)
		cause = str_dup(given);
	else if (record_kind(record, field) != JV_KIND_INVALID)
		cause = xasprintf("'%s' is not a string", field);
	else if (job->settings->field)
		cause = xasprintf("no field '%s'", field);
	else
		cause = xasprintf("no report under 'article', 'report' or "
				  "'output'; name its field with --field");
	fail(job, str_of(cause));
	free(cause);
}

/* What an earlier run wrote, or a pair typed by hand, passes through. */
static bool is_ours(struct record *record, const char *field)
{
	if (record_has(record, "type"))
		return wordlist_has(our_types, record_string(record, "type")) &&
		       (record_has(record, "report_key") ||
			record_kind(record, "article") != JV_KIND_STRING);
	return record_has(record, "claim") ||
	       (record_has(record, "url") &&
		record_kind(record, field) == JV_KIND_INVALID);
}

/* The record may hold a provider's reply, or be one. */
static void read_reply(struct job *job, struct record *record,
		       const char *field)
{
	struct buf whole = {0}, markdown = {0};

	record_format(record, &whole);
	errno = 0;
	if ((reply_to_markdown(record_raw(record, field), &markdown) ||
	     reply_to_markdown(buf_str(&whole), &markdown)) &&
	    (markdown.len || !record_has(record, "error")))
		extract(job, buf_str(&markdown), STR(""));
	else if (errno == EFBIG)
		fail(job, STR(PAST_LIMIT(REPLY_MAX_CITED_MIB,
					 "MiB of cited spans")));
	else
		fail_without_text(job, record, field);
	buf_release(&whole);
	buf_release(&markdown);
}

static void read_report(struct record *record, const char *field,
			const struct intake_settings *settings)
{
	struct job job = {settings,
			  xasprintf("%s:%zu", record->file, record->line)};
	struct str text = record_string(record, field);
	bool too_wide = record->members.len > MAX_FIELDS;

	job.identity.name = record_kind(record, "id") == JV_KIND_NUMBER
				    ? record_raw(record, "id")
				    : record_string(record, "id");
	if (!job.identity.name.len)
		job.identity.name = str_of(job.place);
	job.identity.usage = record_raw(record, "usage");
	set_meta(&job, too_wide ? NULL : record, field);
	set_seen(&job, record);
	if (too_wide)
		fail(&job, STR(PAST_LIMIT(MAX_FIELDS, "fields")));
	else if (text.len || (text.ptr && !record_has(record, "error")))
		extract(&job, phrase_trim(text, UTF8_BOM, ""),
			record_raw(record, "citations"));
	else
		read_reply(&job, record, field);
	job_release(&job);
}

static void read_object(struct str text, const char *file, size_t line,
			const struct intake_settings *settings)
{
	struct record *record = record_parse(text, file, line);

	if (!record)
		return;

	const char *field = report_field_of(record, settings);

	if (is_ours(record, field))
		record_write(record);
	else
		read_report(record, field, settings);
	record_free(record);
}

/* The line that `part` starts on, counted on from the part before. */
static size_t line_of(struct str part, const char **counted, size_t *line)
{
	*line += count_lines(
		(struct str){*counted, (size_t)(part.ptr - *counted)});
	*counted = part.ptr;
	return *line;
}

/* Arrays of records, and records that span lines. */
static void read_values(struct input *input,
			const struct intake_settings *settings)
{
	struct str text = input_peek(input, ((size_t)MAX_JSON_MIB << 20) + 1);
	const char *counted = text.ptr;
	size_t line = 1;

	if (text.len > (size_t)MAX_JSON_MIB << 20) {
		diag_fail("%s: %s; give one record a line, as 'jq -c .[]' does",
			  input->name, PAST_LIMIT(MAX_JSON_MIB, "MiB of JSON"));
		return;
	}
	for (struct str rest = str_trim(text); rest.len;) {
		bool is_array = rest.ptr[0] == '[';
		struct scan scan = scan_begin(rest);

		while (scan_next(&scan))
			if (is_array)
				read_object(
					scan.value, input->name,
					line_of(scan.value, &counted, &line),
					settings);
		if (scan.error) {
			diag_fail("%s:%zu: invalid JSON: %s; the rest of the "
				  "file is lost",
				  input->name,
				  line_of(str_from(rest, scan.at), &counted,
					  &line),
				  scan.error);
			return;
		}
		if (!is_array)
			read_object(str_slice(rest, 0, scan.at), input->name,
				    line_of(rest, &counted, &line), settings);
		rest = str_trim(str_from(rest, scan.at));
	}
}

static bool is_one_record_a_line(struct input *input)
{
	struct str first = str_trim(input_peek_line(input));

	if (str_starts(first, "[") || str_is(first, "{"))
		return false;
	if (str_ends(first, "}"))
		return true;

	/* It is damaged, or its members go on in the next line. */
	struct str ahead = str_trim(input_peek(input, REPORT_MAX_BYTES));

	str_cut(&ahead, '\n');
	return !str_starts(str_trim(ahead), "\"");
}

void intake_file(struct input *input, const struct intake_settings *settings)
{
	struct str line;

	/* Only JSON is streamed, so nothing else minds waiting for more. */
	if (!format_is_json(input->name, input_peek_line(input)) &&
	    !format_is_json(input->name,
			    input_peek(input, REPORT_MAX_BYTES + 1)))
		read_markdown(input, settings);
	else if (!is_one_record_a_line(input))
		read_values(input, settings);
	else
		while (input_line(input, &line))
			if (str_trim(line).len)
				read_object(line, input->name, input->line,
					    settings);
}
