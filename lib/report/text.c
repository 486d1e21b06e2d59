#include <stdarg.h>
#include <stdio.h>

#include "core/output.h"
#include "core/utf8.h"
#include "report/formats.h"
#include "report/sentence.h"
#include "report/stress.h"

#define QUOTE_MAX_CHARS 400

#define PLAIN ""
#define BOLD "1"
#define FAINT "2"
#define STRESSED "1;4"

static const char *const level_styles[LEVEL_COUNT] = {
	[LEVEL_WRONG] = "1;31",	    [LEVEL_DOUBTFUL] = "1;33",
	[LEVEL_UNCHECKED] = "1;36", [LEVEL_UNCITED] = "1;35",
	[LEVEL_SUPPORTED] = "1;32", [LEVEL_SKIPPED] = BOLD,
};

static void PRINTF(3) put_formatted(struct terminal *terminal,
				    const char *style, const char *format, ...)
{
	char text[128];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	terminal_put(terminal, style, str_of(text));
}

static void put_stressed(struct terminal *terminal, struct str text,
			 struct str words)
{
	for (struct str word; text.len;) {
		terminal_put(terminal, PLAIN, stress_cut(&text, words, &word));
		terminal_put(terminal, STRESSED, word);
	}
}

/* Puts `text` between two others, unless it is empty. */
static void put_between(struct terminal *terminal, const char *style,
			const char *before, struct str text, const char *after)
{
	if (!text.len)
		return;
	terminal_put(terminal, style, str_of(before));
	terminal_put(terminal, style, text);
	terminal_put(terminal, style, str_of(after));
}

static void write_headline(struct terminal *terminal, const struct audit *audit)
{
	struct census census = audit_census(audit_whole(audit));
	const char *joiner = ": ";

	terminal_begin(terminal, "", "");
	put_formatted(terminal, BOLD, "Checked %s", census.checked);
	if (audit->reports.len > 1)
		put_formatted(terminal, BOLD, " in %zu reports",
			      audit->reports.len);
	for (enum level level = 0; level < LEVEL_SKIPPED; level++) {
		if (!census.levels[level])
			continue;
		terminal_put(terminal, PLAIN, str_of(joiner));
		put_formatted(terminal, level_styles[level], "%zu %s",
			      census.levels[level], level_names[level]);
		joiner = ", ";
	}
	if (census.levels[LEVEL_SKIPPED])
		put_formatted(terminal, PLAIN, "%s%zu with no claim", joiner,
			      census.levels[LEVEL_SKIPPED]);
	terminal_end(terminal);
}

static void write_problem(struct terminal *terminal,
			  const struct audit_report *report)
{
	terminal_begin(terminal, "", "    ");
	put_between(terminal, BOLD, "", buf_str(&report->name), ": ");
	terminal_put(terminal, level_styles[LEVEL_UNCHECKED],
		     STR("unchecked:"));
	put_between(terminal, PLAIN, " ", buf_str(&report->problem), "");
	put_between(terminal, FAINT, " (", buf_str(&report->about), ")");
	terminal_end(terminal);
}

/* Never wrapped, since an editor takes one line for one message. */
static void write_heading(struct terminal *terminal, const struct audit *audit,
			  const struct audit_sentence *sentence,
			  struct str claim)
{
	struct finding finding = sentence->finding;
	size_t width = terminal->width;

	terminal->width = 0;
	terminal_begin(terminal, "", "");
	terminal_put(terminal, BOLD, buf_str(&sentence->report->name));
	put_formatted(terminal, BOLD, ":%u: ", MAX(sentence->line, 1));
	put_formatted(terminal, level_styles[finding.level],
		      "%s: ", level_names[finding.level]);
	terminal_put(terminal, BOLD, str_of(finding_title(finding)));
	if (audit->baseline && outcome_is_new(sentence->signs))
		terminal_put(terminal, level_styles[finding.level],
			     STR(" [new]"));
	if (audit->reports.len > 1)
		put_between(terminal, FAINT, " (",
			    buf_str(&sentence->report->about), ")");
	put_between(terminal, PLAIN, ": ", claim, "");
	terminal_end(terminal);
	terminal->width = width;
}

static void write_citation(struct terminal *terminal,
			   const struct citation *citation)
{
	struct str whole = opinion_first_quote(citation->opinion);
	struct str quote = utf8_head(whole, QUOTE_MAX_CHARS);

	terminal_begin(terminal, "  - ", "    ");
	terminal_put(terminal, PLAIN, citation->opinion.reason);
	for (struct str rest = citation->notes; rest.len;)
		put_between(terminal, PLAIN, " (", str_cut(&rest, '\0'), ")");
	put_between(terminal, FAINT, " <", citation->name, ">");
	terminal_end(terminal);
	if (!citation->opinion.evidence.len)
		return;
	terminal_begin(terminal, "    > ", "    > ");
	put_stressed(terminal, quote, citation->opinion.source_words);
	if (quote.len < whole.len)
		terminal_put(terminal, FAINT, STR("..."));
	terminal_end(terminal);
}

static void write_details(struct terminal *terminal,
			  const struct sentence *sentence)
{
	struct str words = {0};

	if (sentence->citations.len)
		words = sentence->citations.at[0].opinion.claim_words;
	if (sentence->claim.len) {
		terminal_begin(terminal, "  ", "  ");
		put_stressed(terminal, sentence->claim, words);
		terminal_end(terminal);
	}
	for (size_t i = 0; i < sentence->citations.len; i++)
		write_citation(terminal, &sentence->citations.at[i]);
}

void format_text(const struct audit *audit, struct terminal *terminal,
		 enum level level, bool brief)
{
	write_headline(terminal, audit);
	for (size_t i = 0; i < audit->reports.len; i++)
		if (audit->reports.at[i]->problem.len)
			write_problem(terminal, audit->reports.at[i]);
	for (size_t i = 0; i < audit->sentences.len; i++) {
		const struct audit_sentence *which = &audit->sentences.at[i];

		if (which->finding.level > level)
			break;

		struct sentence sentence =
			sentence_read(audit, which, WORST_FIRST);

		if (brief) {
			write_heading(terminal, audit, which, sentence.claim);
		} else {
			output_write(STR("\n"));
			write_heading(terminal, audit, which, STR(""));
			write_details(terminal, &sentence);
		}
		sentence_release(&sentence);
	}
}
