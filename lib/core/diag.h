/*
 * Messages and the exit status. A message is one line on standard error,
 * "program: text", with control characters replaced so that it may quote a
 * stranger's words. Any thread may call these.
 */
#ifndef CITE_CORE_DIAG_H
#define CITE_CORE_DIAG_H

#define PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

/* A higher status outranks a lower one. */
enum status {
	STATUS_DONE = 0,
	STATUS_GATE_MISSED = 1,
	STATUS_USAGE = 2,
	STATUS_INCOMPLETE = 3,
};

extern const char *diag_program;

/* Says something that leaves the exit status alone. */
void diag_note(const char *format, ...) PRINTF(1);

/* Says that input was lost or work remains, and raises the status to match. */
void diag_fail(const char *format, ...) PRINTF(1);

/* Exits at once with STATUS_INCOMPLETE, whatever other threads are doing. */
_Noreturn void diag_die(const char *format, ...) PRINTF(1);

/* Exits with STATUS_USAGE, pointing at --help. */
_Noreturn void diag_usage(const char *format, ...) PRINTF(1);

void diag_raise(enum status status);
enum status diag_status(void);

#endif
