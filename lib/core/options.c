#include "core/options.h"

#include <getopt.h>
#include <signal.h>

#include "core/output.h"

#define HELP_COLUMN 28
#define HELP_WIDTH 79
/* getopt_long() returns this plus the row's index, clear of any letter. */
#define FIRST_ROW 256

struct rows {
	struct option_spec *at;
	size_t len, cap;
};

static void flatten(const struct option_spec *table, struct rows *rows)
{
	for (; table->name || table->table; table++) {
		if (table->table)
			flatten(table->table, rows);
		else
			vec_push(rows, *table);
	}
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct option_spec *)a)->name,
		      ((const struct option_spec *)b)->name);
}

static void add_wrapped(struct buf *out, size_t column, size_t indent,
			struct str text)
{
	while (text.len) {
		struct str word = str_cut(&text, ' ');

		if (column + 1 + word.len > HELP_WIDTH) {
			buf_putc(out, '\n');
			column = 0;
		}

		size_t gap = column < indent ? indent - column : column > 0;

		buf_printf(out, "%*s%.*s", (int)gap, "", STR_ARG(word));
		column += gap + word.len;
	}
	buf_putc(out, '\n');
}

static void add_help(struct buf *out, const struct program *program,
		     const struct rows *rows)
{
	buf_printf(out, "usage: %s [OPTION ...] %s\n", program->name,
		   program->operands);
	add_wrapped(out, 0, 0, str_of(program->summary));
	buf_putc(out, '\n');
	for (size_t i = 0; i < rows->len; i++) {
		const struct option_spec *row = &rows->at[i];
		size_t start = out->len;

		buf_printf(out, "  --%s", row->name);
		if (row->argument)
			buf_printf(out, " %s", row->argument);

		size_t column = out->len - start;

		add_wrapped(out, column + 2 > HELP_COLUMN ? HELP_WIDTH : column,
			    HELP_COLUMN, str_of(row->help));
	}
	buf_printf(out, "\nSee %s(1).\n", program->name);
}

static void add_version(struct buf *out, const struct program *program)
{
	buf_printf(out, "%s (cite-tools) " CITE_VERSION "\n", program->name);
	if (program->libraries)
		program->libraries(out);
}

static int parse_choice(const struct option_spec *row, const char *given)
{
	struct str words = str_of(row->argument);

	for (int i = 0; words.len; i++)
		if (str_is_nocase(str_cut(&words, '|'), given))
			return i;
	diag_usage("invalid --%s '%s': expected %s", row->name, given,
		   row->argument);
}

static double parse_number(const struct option_spec *row, const char *given)
{
	char *end;
	double number = row->integer ? (double)strtoll(given, &end, 10)
				     : strtod(given, &end);

	if (end == given || *end || !(number >= row->min && number <= row->max))
		diag_usage("invalid --%s '%s': expected a %s from %.15g to "
			   "%.15g",
			   row->name, given,
			   row->integer ? "whole number" : "number", row->min,
			   row->max);
	return number;
}

static void apply(const struct option_spec *row, const char *given)
{
	if (row->flag)
		*row->flag = true;
	else if (!*given)
		diag_usage("empty argument for --%s", row->name);
	else if (row->text)
		*row->text = given;
	else if (row->list)
		vec_push(row->list, given);
	else if (row->choice)
		*row->choice = parse_choice(row, given);
	else if (row->integer)
		*row->integer = (long)parse_number(row, given);
	else
		*row->real = parse_number(row, given);
}

static _Noreturn void refuse_unknown(const struct rows *rows, const char *given)
{
	struct str rest = str_from(str_of(given), strlen("--"));
	struct str name = str_cut(&rest, '=');
	struct buf meant = {0};

	for (size_t i = 0; i < rows->len; i++)
		if (strncmp(rows->at[i].name, name.ptr, name.len) == 0)
			buf_printf(&meant, " --%s", rows->at[i].name);
	if (meant.len)
		diag_usage("'%s' could be any of%s", given, buf_cstr(&meant));
	diag_usage("unknown option '%s'", given);
}

static void parse(const struct rows *rows, int argc, char **argv, bool *help)
{
	struct option *known = xcalloc(rows->len + 1, sizeof(*known));

	for (size_t i = 0; i < rows->len; i++)
		known[i] = (struct option){
			.name = rows->at[i].name,
			.has_arg = rows->at[i].flag ? no_argument
						    : required_argument,
			.val = FIRST_ROW + (int)i,
		};
	for (int got; (got = getopt_long(argc, argv, ":h", known, NULL)) > 0;) {
		if (got >= FIRST_ROW)
			apply(&rows->at[got - FIRST_ROW], optarg);
		else if (got == 'h')
			*help = true;
		else if (got == ':')
			diag_usage("missing argument for %s", argv[optind - 1]);
		else if (optopt >= FIRST_ROW)
			diag_usage("--%s takes no argument",
				   rows->at[optopt - FIRST_ROW].name);
		else if (optopt)
			diag_usage("unknown option '-%c'", optopt);
		else
			refuse_unknown(rows, argv[optind - 1]);
	}
	free(known);
}

char **options_parse(const struct program *program, int argc, char **argv)
{
	bool help = false, version = false;
	const struct option_spec all[] = {
		{.table = program->options},
		{"help", NULL, "show this help", .flag = &help},
		{"version", NULL, "show the version", .flag = &version},
		{0},
	};
	struct rows rows = {0};
	struct buf text = {0};

	diag_program = program->name;
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	vec_reserve(&rows, COUNT(all));
	flatten(all, &rows);
	parse(&rows, argc, argv, &help);
	if (help) {
		qsort(rows.at, rows.len, sizeof(*rows.at), by_name);
		add_help(&text, program, &rows);
	} else if (version) {
		add_version(&text, program);
	}
	vec_release(&rows);
	if (!text.len)
		return argv + optind;
	output_write(buf_str(&text));
	buf_release(&text);
	exit(output_close());
}
