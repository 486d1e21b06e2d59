#include "model/download.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/digest.h"
#include "core/file.h"
#include "core/progress.h"
#include "model/refuse.h"

#define MEGABYTE 1000000

/* Attempts in a row that may bring the file no further. */
#define MAX_FAILURES 3

struct transfer {
	const struct download *download;
	const char *path; /* of the partial file */
	int fd;
	uint64_t size;	/* so far */
	uint64_t total; /* 0 where unknown */
	bool has_begun; /* this reply's body */
	int write_error;
};

enum outcome {
	COMPLETE,
	BROKEN_OFF,
	HOPELESS,
};

bool download_stamp(const char *path, struct buf *out)
{
	struct stat info;

	if (stat(path, &info))
		return false;
	buf_printf(out, "%jd %jd.%09ld\n", (intmax_t)info.st_size,
		   (intmax_t)info.st_mtim.tv_sec, info.st_mtim.tv_nsec);
	return true;
}

static bool has_checksum(const char *path, const char *sha256)
{
	struct str bytes;
	bool ok =
		file_map(path, &bytes) && !strcmp(digest_of(bytes).hex, sha256);

	file_unmap(bytes);
	return ok;
}

/*
 * Notes that the file at `now`, which is or will be `path`, is sound. Failing
 * to costs only another check.
 */
static void record_check(const char *path, const char *now)
{
	char *record = xasprintf("%s.checked", path);
	struct buf stamp = {0};

	if (!download_stamp(now, &stamp) ||
	    !file_replace(record, (struct str[]){buf_str(&stamp)}, 1))
		unlink(record);
	buf_release(&stamp);
	free(record);
}

bool download_is_done(const struct download *download)
{
	char *record = xasprintf("%s.checked", download->path);
	char *partial = xasprintf("%s.part", download->path);
	struct buf now = {0}, then = {0};
	bool is_done = download_stamp(download->path, &now) &&
		       file_read(record, 100, &then) &&
		       str_equal(buf_str(&now), buf_str(&then));

	if (!is_done && download->sha256) {
		is_done = has_checksum(download->path, download->sha256);
		if (is_done)
			record_check(download->path, download->path);
	}
	/* Left by a run that was killed while another, or the user, got it. */
	if (is_done)
		unlink(partial);
	buf_release(&now);
	buf_release(&then);
	free(partial);
	free(record);
	return is_done;
}

static bool start_over(struct transfer *transfer)
{
	transfer->size = 0;
	return !ftruncate(transfer->fd, 0) && !lseek(transfer->fd, 0, SEEK_SET);
}

static bool begin_body(struct transfer *transfer,
		       const struct http_reply *reply)
{
	char *length = str_dup(http_header(reply, "Content-Length"));
	/* A server may ignore the range, and send it all. */
	bool ok = reply->status == 206 || start_over(transfer);

	transfer->total =
		*length ? transfer->size + strtoull(length, NULL, 10) : 0;
	transfer->has_begun = true;
	free(length);
	return ok;
}

static bool take_bytes(void *context, const struct http_reply *reply,
		       struct str bytes)
{
	struct transfer *transfer = context;

	if ((!transfer->has_begun && !begin_body(transfer, reply)) ||
	    !file_write_all(transfer->fd, bytes)) {
		transfer->write_error = errno;
		return false;
	}
	transfer->size += bytes.len;
	progress_show(transfer->size / MEGABYTE, transfer->total / MEGABYTE,
		      "MB of the model");
	return transfer->size <= transfer->download->limit;
}

void download_explain(const struct http_reply *reply, struct buf *error)
{
	if (reply->state != STATE_OK)
		buf_puts(error, reply->detail);
	else
		buf_printf(error, "HTTP status %d", reply->status);
	if (reply->status == 401 || reply->status == 403)
		buf_puts(error, " (a private or gated model needs HF_TOKEN)");
}

static enum outcome judge_reply(const struct transfer *transfer,
				const struct http_reply *reply, struct buf *why)
{
	int status = reply->status;

	if (transfer->write_error) {
		buf_printf(why, "cannot write '%s': %s", transfer->path,
			   strerror(transfer->write_error));
		return HOPELESS;
	}
	/* 416 says that nothing follows what we have. */
	if (reply->state == STATE_OK && (status / 100 == 2 || status == 416))
		return COMPLETE;
	download_explain(reply, why);
	return status / 100 == 4 && status != 408 && status != 429 ? HOPELESS
								   : BROKEN_OFF;
}

/* Asks for the rest of the file until it has come. */
static bool receive(struct http *http, struct transfer *transfer,
		    struct buf *why)
{
	struct http_request request = transfer->download->request;
	enum outcome outcome = BROKEN_OFF;
	uint64_t furthest = transfer->size;

	request.uncompressed = true;
	request.sink = take_bytes;
	request.sink_context = transfer;
	for (int failures = 0;
	     outcome == BROKEN_OFF && failures < MAX_FAILURES;) {
		request.range_from = transfer->size;
		request.not_before =
			clock_seconds() + 0.25 * failures * failures;
		transfer->has_begun = false;

		struct http_reply *reply = http_perform(http, &request);

		why->len = 0;
		outcome = judge_reply(transfer, reply, why);
		failures = transfer->size > furthest ? 0 : failures + 1;
		furthest = MAX(furthest, transfer->size);
		http_reply_free(reply);
	}
	progress_clear();
	return outcome == COMPLETE;
}

static bool receive_checked(struct http *http, struct transfer *transfer,
			    struct buf *why)
{
	const struct download *download = transfer->download;
	bool is_resumed = transfer->size > 0;

	if (!receive(http, transfer, why))
		return false;

	bool fits = transfer->size <= download->limit;

	if (fits && (!download->sha256 ||
		     has_checksum(transfer->path, download->sha256)))
		return true;
	/* The fault may have been in what an earlier run left. */
	if (start_over(transfer) && is_resumed)
		return receive_checked(http, transfer, why);
	return fits || download->sha256
		       ? REFUSE(why, "what came has the wrong checksum")
		       : REFUSE(why,
				"it is larger than the limit of %" PRIu64
				" MiB",
				download->limit >> 20);
}

static bool complete(struct http *http, struct transfer *transfer,
		     struct buf *why)
{
	const char *path = transfer->download->path;

	transfer->size = (uint64_t)lseek(transfer->fd, 0, SEEK_END);
	if (!receive_checked(http, transfer, why)) {
		if (!transfer->size)
			unlink(transfer->path);
		return false;
	}
	/* First, so that no other process finds the file unchecked. */
	record_check(path, transfer->path);
	return (fsync(transfer->fd) == 0 &&
		rename(transfer->path, path) == 0) ||
	       REFUSE(why, "cannot write '%s': %s", path, strerror(errno));
}

bool download_run(struct http *http, const struct download *download,
		  struct buf *error)
{
	char *partial = xasprintf("%s.part", download->path);
	struct transfer transfer = {download, partial,
				    file_open_locked(partial)};
	struct buf why = {0};
	bool ok = transfer.fd >= 0 || REFUSE(&why, "cannot write '%s': %s",
					     partial, strerror(errno));

	if (ok) {
		ok = download_is_done(download) ||
		     complete(http, &transfer, &why);
		close(transfer.fd);
	}
	if (!ok)
		buf_printf(error, "cannot download %s: %s",
			   download->request.url, buf_cstr(&why));
	buf_release(&why);
	free(partial);
	return ok;
}
