/* SARIF 2.1.0: one run, a rule for each kind, a result for each finding. */
#include "core/digest.h"
#include "core/options.h"
#include "core/output.h"
#include "core/scan.h"
#include "report/formats.h"
#include "report/links.h"
#include "report/sentence.h"

#define SCHEMA                                                                 \
	"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"  \
	"sarif-schema-2.1.0.json"

/* Our own words need no escapes. */
static void add_preamble(struct buf *out, const struct audit *audit)
{
	buf_puts(out,
		 "{\"$schema\":\"" SCHEMA "\",\"version\":\"2.1.0\","
		 "\"runs\":[{\"tool\":{\"driver\":{\"name\":\"cite-tools\","
		 "\"version\":\"" CITE_VERSION "\",\"rules\":[");
	for (enum kind kind = 0; kind_specs[kind].advice; kind++)
		buf_printf(out,
			   "%s{\"id\":\"%s\",\"shortDescription\":"
			   "{\"text\":\"%s\"},\"help\":{\"text\":\"%s\"}}",
			   kind ? "," : "", kind_specs[kind].name,
			   kind_specs[kind].title, kind_specs[kind].advice);
	/* How much was checked, lest few results pass for a clean report. */
	struct census census = audit_census(audit_whole(audit));

	buf_printf(out,
		   "]}},\"invocations\":[{\"executionSuccessful\":%s,"
		   "\"toolExecutionNotifications\":[{\"level\":\"note\","
		   "\"message\":{\"text\":\"Checked %s\"}}]}],\"results\":[",
		   diag_status() == STATUS_DONE ? "true" : "false",
		   census.checked);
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

static void add_message(struct buf *out, struct finding finding,
			const struct sentence *sentence)
{
	struct buf text = {0};

	buf_printf(&text, "%s: %s.", level_names[finding.level],
		   finding_title(finding));
	add_literal(&text, "\n\"", sentence->claim, "\"");
	for (size_t i = 0; i < sentence->citations.len; i++) {
		const struct citation *citation = &sentence->citations.at[i];

		add_literal(&text, "\n", citation->name, "");
		add_literal(&text, " ", citation->opinion.reason, "");
		for (struct str rest = citation->notes; rest.len;)
			add_literal(&text, " (", str_cut(&rest, '\0'), ")");
		add_literal(&text, "\nThe source: \"",
			    opinion_first_quote(citation->opinion), "\"");
	}
	json_quote(out, buf_str(&text));
	buf_release(&text);
}

/* Like a pair's id, it survives edits elsewhere in the report. */
static struct digest fingerprint(struct str report,
				 const struct sentence *sentence)
{
	char *least = NULL;

	for (size_t i = 0; i < sentence->citations.len; i++) {
		char *id = str_dup(sentence->citations.at[i].pair.id);
		bool is_less = !least || strverscmp(id, least) < 0;

		free(is_less ? least : id);
		least = is_less ? id : least;
	}

	struct digest digest = DIGEST(report, sentence->claim, str_of(least));

	free(least);
	return digest;
}

static void add_result(struct buf *out, const struct audit *audit,
		       const struct audit_sentence *which)
{
	struct sentence sentence = sentence_read(audit, which, WORST_FIRST);
	struct finding finding = which->finding;
	struct str name = buf_str(&which->report->name);
	struct digest digest = fingerprint(name, &sentence);

	buf_printf(out,
		   "{\"ruleId\":\"%s\",\"ruleIndex\":%u,\"level\":\"%s\","
		   "\"message\":{\"text\":",
		   kind_specs[finding.kind].name, finding.kind,
		   finding.level == LEVEL_WRONG	     ? "error"
		   : finding.level == LEVEL_DOUBTFUL ? "warning"
						     : "note");
	add_message(out, finding, &sentence);
	buf_printf(out,
		   "},\"locations\":[{\"physicalLocation\":{"
		   "\"artifactLocation\":{\"uri\":\"%s",
		   str_starts(name, "/") ? "file://" : "");
	link_encode(out, name, "/._-~");
	buf_printf(out,
		   "\"},\"region\":{\"startLine\":%u}}}],"
		   "\"partialFingerprints\":{\"sentence/v1\":\"%.*s\"}",
		   MAX(which->line, 1), STR_ARG(digest_short(&digest)));
	if (audit->baseline)
		buf_printf(out, ",\"baselineState\":\"%s\"",
			   outcome_is_new(which->signs) ? "new" : "unchanged");
	buf_putc(out, '}');
	sentence_release(&sentence);
}

void format_sarif(const struct audit *audit, enum level level)
{
	struct buf out = {0};

	add_preamble(&out, audit);
	for (size_t i = 0; i < audit->sentences.len; i++) {
		const struct audit_sentence *which = &audit->sentences.at[i];

		if (which->finding.level > level)
			break;
		buf_puts(&out, i ? ",\n" : "\n");
		add_result(&out, audit, which);
		output_write(buf_str(&out));
		out.len = 0;
	}
	buf_puts(&out, "\n]}]}\n");
	output_write(buf_str(&out));
	buf_release(&out);
}
