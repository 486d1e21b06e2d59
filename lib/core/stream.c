#include "core/stream.h"

#include "core/output.h"
#include "core/pool.h"
#include "core/progress.h"

struct stream {
	struct input input;
	pthread_t writer;
	pthread_mutex_t lock;
	pthread_cond_t head_ready, has_room;
	/* By ticket, modulo the window; NULL until the record is finished. */
	struct record *finished[STREAM_WINDOW_RECORDS];
	size_t admitted, written;
	size_t bytes; /* read and not yet written */
	bool closing;
};

static struct record **slot(struct stream *stream, size_t ticket)
{
	return &stream->finished[ticket % STREAM_WINDOW_RECORDS];
}

static bool is_full(const struct stream *stream)
{
	return stream->admitted - stream->written >= STREAM_WINDOW_RECORDS ||
	       stream->bytes >= STREAM_WINDOW_BYTES;
}

/* Waits for the next record in order; NULL when there will be none. */
static struct record *take_head(struct stream *stream)
{
	pthread_mutex_lock(&stream->lock);

	struct record **head = slot(stream, stream->written);

	if (!*head) {
		pthread_mutex_unlock(&stream->lock);
		output_flush();
		pthread_mutex_lock(&stream->lock);
	}
	while (!*head &&
	       !(stream->closing && stream->written == stream->admitted))
		pthread_cond_wait(&stream->head_ready, &stream->lock);

	struct record *record = *head;

	if (record) {
		*head = NULL;
		stream->written++;
		stream->bytes -= record->size;
		pthread_cond_broadcast(&stream->has_room);
	}

	size_t done = stream->written;
	size_t total = stream->closing ? stream->admitted : 0;

	pthread_mutex_unlock(&stream->lock);
	progress_show(done, total, "records");
	return record;
}

static void *write_in_order(void *stream)
{
	for (struct record *record; (record = take_head(stream));) {
		record_write(record);
		record_free(record);
	}
	progress_clear();
	return NULL;
}

struct stream *stream_open(char *const *files)
{
	struct stream *stream = xcalloc(1, sizeof(*stream));

	input_init(&stream->input, files);
	pthread_mutex_init(&stream->lock, NULL);
	pthread_cond_init(&stream->head_ready, NULL);
	pthread_cond_init(&stream->has_room, NULL);
	stream->writer = thread_start(write_in_order, stream);
	return stream;
}

void stream_admit(struct stream *stream, struct record *record)
{
	pthread_mutex_lock(&stream->lock);
	while (is_full(stream))
		pthread_cond_wait(&stream->has_room, &stream->lock);
	record->ticket = stream->admitted++;
	stream->bytes += record->size;
	pthread_mutex_unlock(&stream->lock);
}

struct record *stream_next(struct stream *stream)
{
	struct record *record = record_read(&stream->input);

	if (record)
		stream_admit(stream, record);
	return record;
}

void stream_finish(struct stream *stream, struct record *record)
{
	size_t size = 0;

	for (size_t i = 0; i < record->members.len; i++)
		size += record->members.at[i].value.len;
	pthread_mutex_lock(&stream->lock);
	stream->bytes += size - record->size;
	record->size = size;
	*slot(stream, record->ticket) = record;
	if (record->ticket == stream->written)
		pthread_cond_signal(&stream->head_ready);
	pthread_mutex_unlock(&stream->lock);
}

void stream_await_writer(struct stream *stream)
{
	pthread_mutex_lock(&stream->lock);
	while (stream->bytes >= STREAM_WINDOW_BYTES &&
	       *slot(stream, stream->written))
		pthread_cond_wait(&stream->has_room, &stream->lock);
	pthread_mutex_unlock(&stream->lock);
}

void stream_close(struct stream *stream)
{
	pthread_mutex_lock(&stream->lock);
	stream->closing = true;
	pthread_cond_signal(&stream->head_ready);
	pthread_mutex_unlock(&stream->lock);

	pthread_join(stream->writer, NULL);
	pthread_cond_destroy(&stream->head_ready);
	pthread_cond_destroy(&stream->has_room);
	pthread_mutex_destroy(&stream->lock);
	input_release(&stream->input);
	free(stream);
}
