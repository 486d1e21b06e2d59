/* SARIF 2.1.0: one run, a rule for each kind, a result for each finding. */
#include "core/digest.h"
#include "core/json.h"
#include "core/options.h"
#include "core/output.h"
#include "report/formats.h"
#include "report/links.h"

#define SCHEMA                                                                 \
	"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"  \
	"sarif-schema-2.1.0.json"

#define OBJECT1(key, value) JV_OBJECT(jv_string(key), value)
#define MESSAGE(text) OBJECT1("text", jv_string(text))

static const char *sarif_level(enum level level)
{
	if (level == LEVEL_WRONG)
		return "error";
	return level == LEVEL_DOUBTFUL ? "warning" : "note";
}

static jv rules(void)
{
	jv list = jv_array();

	for (enum kind kind = 0; kind_advice(kind); kind++) {
		jv rule = OBJECT1("id", jv_string(kind_name(kind)));
		struct finding sure = {LEVEL_WRONG, kind};

		json_set(&rule, "shortDescription",
			 MESSAGE(finding_title(sure)));
		json_set(&rule, "help", MESSAGE(kind_advice(kind)));
		list = jv_array_append(list, rule);
	}
	return list;
}

/* In a message, brackets would make a link and braces a placeholder. */
static void add_literal(struct buf *out, const char *before, struct str text,
			const char *after)
{
	if (!text.len)
		return;
	buf_puts(out, before);
	for (size_t i = 0; i < text.len; i++) {
		char c = text.ptr[i];

		if (c == '[' || c == ']' || c == '\\')
			buf_putc(out, '\\');
		else if (c == '{' || c == '}')
			buf_putc(out, c);
		buf_putc(out, (char)((unsigned char)c < ' ' ? ' ' : c));
	}
	buf_puts(out, after);
}

static jv message(const struct audit_sentence *sentence)
{
	struct buf text = {0};

	buf_printf(&text, "%s: %s.", level_name(sentence->finding.level),
		   finding_title(sentence->finding));
	add_literal(&text, "\n\"", sentence->claim, "\"");
	for (size_t i = 0; i < sentence->citations.len; i++) {
		const struct citation *citation = &sentence->citations.at[i];
		const struct opinion *opinion = &citation->opinion;

		add_literal(&text, "\n", citation_name(citation), "");
		add_literal(&text, " ", opinion->reason, "");
		for (size_t j = 0; j < citation->notes.len; j++)
			add_literal(&text, " (", citation->notes.at[j], ")");
		if (opinion->evidence.len)
			add_literal(&text, "\nThe source: \"",
				    opinion->evidence.at[0], "\"");
	}

	jv value = OBJECT1("text", json_of_str(buf_str(&text)));

	buf_release(&text);
	return value;
}

static jv location(const struct audit_report *report, size_t line)
{
	struct buf uri = {0};

	if (str_starts(report->name, "/"))
		buf_puts(&uri, "file://");
	link_encode(&uri, report->name, "/._-~");

	jv place = OBJECT1("artifactLocation",
			   OBJECT1("uri", json_of_str(buf_str(&uri))));

	json_set(&place, "region",
		 OBJECT1("startLine", jv_number((double)MAX(line, 1))));
	buf_release(&uri);
	return JV_ARRAY(OBJECT1("physicalLocation", place));
}

/* Like a pair's id, it survives edits elsewhere in the report. */
static jv fingerprint(const struct audit_sentence *sentence)
{
	struct str least = {0};

	for (size_t i = 0; i < sentence->citations.len; i++)
		if (!i ||
		    store_compare(sentence->citations.at[i].id, least) < 0)
			least = sentence->citations.at[i].id;

	struct digest digest =
		DIGEST(sentence->report->name, sentence->claim, least);

	return OBJECT1("sentence/v1", json_of_str(digest_short(&digest)));
}

static jv result(const struct audit *audit,
		 const struct audit_sentence *sentence)
{
	struct finding finding = sentence->finding;
	jv value = OBJECT1("ruleId", jv_string(kind_name(finding.kind)));

	json_set(&value, "ruleIndex", jv_number(finding.kind));
	json_set(&value, "level", jv_string(sarif_level(finding.level)));
	json_set(&value, "message", message(sentence));
	json_set(&value, "locations",
		 location(sentence->report, sentence->line));
	json_set(&value, "partialFingerprints", fingerprint(sentence));
	if (audit->baseline)
		json_set(&value, "baselineState",
			 jv_string(outcome_is_new(sentence->signs)
					   ? "new"
					   : "unchanged"));
	return value;
}

/* Says how much was checked, lest few results be taken for a clean report. */
static jv invocation(const struct audit *audit)
{
	struct census census = audit_census(audit_whole(audit));
	struct buf text = {0};
	jv note = OBJECT1("level", jv_string("note"));
	jv value = OBJECT1("executionSuccessful",
			   jv_bool(diag_status() == STATUS_DONE));

	buf_puts(&text, "Checked ");
	census_describe(&census, &text);
	json_set(&note, "message", MESSAGE(buf_cstr(&text)));
	json_set(&value, "toolExecutionNotifications", JV_ARRAY(note));
	buf_release(&text);
	return value;
}

void format_sarif(const struct audit *audit, enum level level)
{
	struct sentence_list list = audit_worst_first(audit, level);
	struct buf out = {0};

	buf_puts(&out,
		 "{\"$schema\":\"" SCHEMA "\",\"version\":\"2.1.0\","
		 "\"runs\":[{\"tool\":{\"driver\":{\"name\":\"cite-tools\","
		 "\"version\":\"" CITE_VERSION "\",\"rules\":");
	json_dump(&out, rules());
	buf_puts(&out, "}},\"invocations\":");
	json_dump(&out, JV_ARRAY(invocation(audit)));
	buf_puts(&out, ",\"results\":[");
	for (size_t i = 0; i < list.len; i++) {
		buf_puts(&out, i ? ",\n" : "\n");
		json_dump(&out, result(audit, list.at[i]));
		output_write(buf_str(&out));
		out.len = 0;
	}
	buf_puts(&out, "\n]}]}\n");
	output_write(buf_str(&out));
	buf_release(&out);
	vec_release(&list);
}
