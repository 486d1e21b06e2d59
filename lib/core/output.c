#include "core/output.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/file.h"
#include "core/progress.h"

#define FLUSH_SIZE 65536

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct buf pending;

static _Noreturn void fail(void)
{
	diag_die("cannot write the output: %s", strerror(errno));
}

/*
 * A long write to a pipe goes in pieces, between which another process under
 * xargs -P could write. So each holds the pipe's lock meanwhile.
 */
static void lock_if_pipe(short type)
{
	struct stat info;

	if (fstat(STDOUT_FILENO, &info) == 0 && S_ISFIFO(info.st_mode))
		fcntl(STDOUT_FILENO, F_SETLKW, &(struct flock){.l_type = type});
}

static void write_pending(void)
{
	if (!pending.len)
		return;
	if (isatty(STDOUT_FILENO))
		progress_clear();
	lock_if_pipe(F_WRLCK);
	if (!file_write_all(STDOUT_FILENO, buf_str(&pending)))
		fail();
	lock_if_pipe(F_UNLCK);
	pending.len = 0;
}

void output_write(struct str bytes)
{
	pthread_mutex_lock(&lock);
	buf_add(&pending, bytes);
	if (pending.len >= FLUSH_SIZE)
		write_pending();
	pthread_mutex_unlock(&lock);
}

void output_flush(void)
{
	pthread_mutex_lock(&lock);
	write_pending();
	pthread_mutex_unlock(&lock);
}

int output_close(void)
{
	progress_clear();
	output_flush();
	buf_release(&pending);
	/* A network file system may report a full disk only now. */
	if (close(STDOUT_FILENO))
		fail();
	return (int)diag_status();
}
