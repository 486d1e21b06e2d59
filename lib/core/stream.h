/*
 * Records in, the same records out in the same order, however they finish.
 *
 *	while ((record = stream_next(stream)))
 *		start work that ends in stream_finish(stream, record);
 *	stream_close(stream);
 *
 * A thread of the stream's own does the writing, so no worker and no deadline
 * ever waits on the reader of our output.
 */
#ifndef CITE_CORE_STREAM_H
#define CITE_CORE_STREAM_H

#include "core/record.h"

/*
 * How far reading may run ahead of writing. A caller that holds records back
 * until it has read more must hold fewer than this.
 */
#define STREAM_WINDOW_RECORDS 4096
#define STREAM_WINDOW_BYTES ((size_t)64 << 20)

struct stream;

/* `files` is as for input_init(). */
struct stream *stream_open(char *const *files);

/* Waits for room in the window. Returns NULL after the last record. */
struct record *stream_next(struct stream *stream);

/* For a caller that reads its own input: the same wait, and a place in line. */
void stream_admit(struct stream *stream, struct record *record);

/* Gives the record up to be written and freed. Any thread; never blocks. */
void stream_finish(struct stream *stream, struct record *record);

/*
 * For a worker that has made a record much larger, before it gives it up: waits
 * while finished ones fill the window only because our output is read slowly.
 */
void stream_await_writer(struct stream *stream);

/* Waits until every record has been written. */
void stream_close(struct stream *stream);

#endif
