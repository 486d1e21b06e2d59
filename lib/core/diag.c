#include "core/diag.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "core/progress.h"

const char *diag_program = "cite-tools";

static atomic_int worst = STATUS_DONE;

static void defuse_controls(char *text)
{
	for (unsigned char *c = (unsigned char *)text; *c; c++) {
		if (*c < ' ' || *c == 0x7f)
			*c = ' ';
		else if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0)
			c[0] = c[1] = ' ';
	}
}

/* Allocates nothing, since it also reports that memory ran out. */
static void __attribute__((format(printf, 1, 0)))
say(const char *format, va_list args)
{
	char text[2048];

	vsnprintf(text, sizeof(text), format, args);
	defuse_controls(text);
	progress_clear();
	fprintf(stderr, "%s: %s\n", diag_program, text);
}

#define SAY(format)                                                            \
	do {                                                                   \
		va_list args;                                                  \
		va_start(args, format);                                        \
		say(format, args);                                             \
		va_end(args);                                                  \
	} while (0)

void diag_note(const char *format, ...)
{
	SAY(format);
}

void diag_fail(const char *format, ...)
{
	SAY(format);
	diag_raise(STATUS_INCOMPLETE);
}

void diag_die(const char *format, ...)
{
	SAY(format);
	_exit(STATUS_INCOMPLETE);
}

void diag_usage(const char *format, ...)
{
	SAY(format);
	fprintf(stderr, "Try '%s --help'.\n", diag_program);
	_exit(STATUS_USAGE);
}

void diag_raise(enum status status)
{
	int seen = worst;

	while (seen < (int)status &&
	       !atomic_compare_exchange_weak(&worst, &seen, (int)status))
		;
}

enum status diag_status(void)
{
	return (enum status)worst;
}
