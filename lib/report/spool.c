#include "report/spool.h"

#include <errno.h>
#include <unistd.h>

#include "core/file.h"

#define MAX_IN_MEMORY ((size_t)2 << 20)

/* Follows each record's text. */
struct trailer {
	uint64_t size;
	struct pile below;
};

static const char *folder(void)
{
	const char *chosen = getenv("TMPDIR");

	return chosen && *chosen ? chosen : "/tmp";
}

static _Noreturn void die(void)
{
	diag_die(
		"cannot use a temporary file in %s: %s; set TMPDIR to a folder "
		"with room for the records",
		folder(), strerror(errno));
}

static void spill(struct spool *spool)
{
	if (!spool->written) {
		char *path = xasprintf("%s/cite-report.XXXXXX", folder());

		spool->fd = mkstemp(path);
		if (spool->fd < 0 || unlink(path) != 0)
			die();
		free(path);
	}
	if (!file_write_all(spool->fd, buf_str(&spool->recent)))
		die();
	spool->written += spool->recent.len;
	spool->recent.len = 0;
}

void spool_push(struct spool *spool, struct pile *pile,
		const struct record *record)
{
	if (spool->recent.len > MAX_IN_MEMORY)
		spill(spool);

	size_t start = spool->recent.len;

	record_format(record, &spool->recent);

	struct trailer trailer = {spool->recent.len - start, *pile};

	buf_add(&spool->recent, STR_OF_VALUE(trailer));
	pile->end = spool->written + spool->recent.len;
}

static void read_at(const struct spool *spool, uint64_t at, void *out,
		    size_t size)
{
	if (at >= spool->written)
		memcpy(out, spool->recent.ptr + (at - spool->written), size);
	else if (pread(spool->fd, out, size, (off_t)at) != (ssize_t)size)
		die();
}

struct record *spool_pop(const struct spool *spool, struct pile *pile)
{
	struct trailer trailer;

	if (!pile->end)
		return NULL;

	uint64_t at = pile->end - sizeof(trailer);

	read_at(spool, at, &trailer, sizeof(trailer));

	char *text = xrealloc(NULL, trailer.size, 1);

	read_at(spool, at - trailer.size, text, trailer.size);

	struct record *record =
		record_parse((struct str){text, trailer.size}, folder(), 0);

	free(text);
	*pile = trailer.below;
	return record;
}
