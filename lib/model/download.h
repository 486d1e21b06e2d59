/* Large files over HTTP, resumed where they broke off, and checked. */
#ifndef CITE_MODEL_DOWNLOAD_H
#define CITE_MODEL_DOWNLOAD_H

#include "net/http.h"

struct download {
	struct http_request request; /* its `url`, and `headers` if any */
	const char *path;
	uint64_t limit;	    /* in bytes */
	const char *sha256; /* NULL where unknown */
};

/*
 * Whether the file is in place and sound. It is read only if it has changed
 * since it was last found so, which PATH.checked records. A PATH.part beside a
 * sound file is removed.
 */
bool download_is_done(const struct download *download);

/*
 * Gets the file, by way of PATH.part, which a later call resumes. Of several
 * processes one works and the rest wait. False adds the reason to `error`.
 */
bool download_run(struct http *http, const struct download *download,
		  struct buf *error);

/* Adds what went wrong, for a reply that is no success. */
void download_explain(const struct http_reply *reply, struct buf *error);

/* Adds a text that changes when the file does. False if it is missing. */
bool download_stamp(const char *path, struct buf *out);

#endif
