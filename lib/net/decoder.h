/*
 * Undoing a Content-Encoding. libcurl would, but it takes a stream that breaks
 * off for a whole one, and half a page would make true claims look unsupported.
 */
#ifndef CITE_NET_DECODER_H
#define CITE_NET_DECODER_H

#include "core/str.h"

#define DECODER_ACCEPTS "gzip, deflate, br, zstd"

enum decoding {
	DECODING_HUNGRY, /* the stream has not ended */
	DECODING_FULL,	 /* call again, for there may be more output */
	DECODING_ENDED,
	DECODING_FAILED,
};

struct decoder;

/* NULL where the header names no compression, as "none" and "UTF-8" do. */
struct decoder *decoder_new(struct str content_encoding);
void decoder_free(struct decoder *decoder);

/* Moves `input` past what it reads. `output` lasts until the next call. */
enum decoding decoder_run(struct decoder *decoder, struct str *input,
			  struct str *output);

#endif
