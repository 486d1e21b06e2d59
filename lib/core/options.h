/* A program's options, declared once for parsing, --help and --version. */
#ifndef CITE_CORE_OPTIONS_H
#define CITE_CORE_OPTIONS_H

#include "core/buf.h"

#define CITE_VERSION "0.2.0"

/* The arguments of a repeatable option, in order. */
struct option_list {
	const char **at;
	size_t len, cap;
};

/*
 * A row of a table, which ends with {0}. Exactly one target is set, and holds
 * the default beforehand.
 */
struct option_spec {
	const char *name;
	/* Its name in the help. For a choice, the words: "json|table". */
	const char *argument;
	const char *help;

	bool *flag;
	const char **text;
	struct option_list *list;
	int *choice; /* the index of the word given */
	long *integer;
	double *real;
	const struct option_spec *table; /* rows shared with other programs */

	double min, max; /* of an integer or a real, inclusive */
};

struct program {
	const char *name;
	const char *operands; /* as in "[FILE ...]" */
	const char *summary;
	const struct option_spec *options;
	/* Adds a line for each library in use to --version. May be NULL. */
	void (*libraries)(struct buf *out);
};

/*
 * The first call of main(). Sets the targets and returns the operands, which
 * end with NULL. Exits after --help, --version or wrong usage. From here on a
 * closed pipe or a file size limit is an error to report, not a signal.
 */
char **options_parse(const struct program *program, int argc, char **argv);

#endif
