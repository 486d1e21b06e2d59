#include "core/options.h"
#include "core/output.h"
#include "report/formats.h"

enum format {
	FORMAT_TEXT,
	FORMAT_HTML,
	FORMAT_SARIF,
	FORMAT_SOURCES,
};

static const char *baseline_path;
static bool blind, brief, overview_only;
static struct option_list by, label_paths;
static int format = FORMAT_TEXT, level = LEVEL_UNCITED;
static long width = -1;

static const struct option_spec options[] = {
	{"baseline", "FILE",
	 "mark the findings that these earlier records lack",
	 .text = &baseline_path},
	{"blind", NULL, "html: leave the verdicts out, for labelling",
	 .flag = &blind},
	{"brief", NULL, "text: one line for each finding", .flag = &brief},
	{"by", "FIELD", "html: group the table of rates by this; repeatable",
	 .list = &by},
	{"format", "text|html|sarif|sources",
	 "findings for a terminal (the default), a browser or code review; or "
	 "the blocked URLs, to fill in for cite-fetch --sources",
	 .choice = &format},
	{"labels", "FILE", "let these labels overrule the judge; repeatable",
	 .list = &label_paths},
	{"level", "wrong|doubtful|unchecked|uncited",
	 "text, sarif: list only the findings down to this", .choice = &level},
	{"overview", NULL, "html: leave the reports out, and keep the rates",
	 .flag = &overview_only},
	{"width", "N", "text: wrap at this column, or with 0 never",
	 .integer = &width, .max = 10000},
	{0},
};

static const struct program program = {
	"cite-report", "[FILE ...]",
	"Shows which sentences of the judged reports not to trust, and why.",
	options};

/* These last as long as the program. */
static struct audit audit;
static struct overview overview;

static bool lists_findings(void)
{
	return format == FORMAT_TEXT || format == FORMAT_SARIF;
}

static void require_format(bool given, const char *option, bool fits)
{
	if (given && !fits)
		diag_usage("%s does not apply to this --format", option);
}

static void check_usage(void)
{
	require_format(blind, "--blind", format == FORMAT_HTML);
	require_format(by.len, "--by", format == FORMAT_HTML);
	require_format(overview_only, "--overview", format == FORMAT_HTML);
	require_format(brief, "--brief", format == FORMAT_TEXT);
	require_format(width >= 0, "--width", format == FORMAT_TEXT);
	require_format(level != LEVEL_UNCITED, "--level", lists_findings());
	if (blind && (overview_only || by.len))
		diag_usage("a --blind page shows no rates");
}

static enum keep what_to_keep(void)
{
	if (format == FORMAT_HTML)
		return overview_only ? KEEP_NONE : KEEP_ALL;
	return format == FORMAT_SOURCES ? KEEP_BLOCKED : KEEP_SENTENCES;
}

static void write_text(void)
{
	struct terminal terminal = terminal_open();

	if (width >= 0)
		terminal.width = (size_t)width;
	format_text(&audit, &terminal, (enum level)level, brief);
	terminal_release(&terminal);
}

static void read_records(char **files)
{
	struct input input;
	struct pair pair;

	input_init(&input, files);
	for (struct record *record; (record = record_read(&input));
	     record_free(record)) {
		if (!pair_read(record, &pair))
			continue;
		overview_add(&overview, record, pair);
		audit_add(&audit, record, pair);
	}
	input_release(&input);
}

int main(int argc, char **argv)
{
	char **files = options_parse(&program, argc, argv);

	check_usage();
	audit.labels = labels_read(label_paths.at, label_paths.len);
	audit.baseline = baseline_read(baseline_path);
	audit.keep = what_to_keep();
	if (format == FORMAT_HTML && !blind)
		overview_init(&overview, by.at, by.len, audit.labels);
	read_records(files);
	audit_finish(&audit, lists_findings() ? WORST_FIRST : AS_WRITTEN);
	if (format == FORMAT_TEXT)
		write_text();
	else if (format == FORMAT_HTML)
		format_html(&audit, blind ? NULL : &overview);
	else if (format == FORMAT_SARIF)
		format_sarif(&audit, (enum level)level);
	else
		format_sources(&audit);
	output_flush();
	baseline_note_misfit(audit.baseline);
	return output_close();
}
