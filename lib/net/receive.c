/* libcurl's callbacks for the bytes of a reply. */
#include "net/ration.h"
#include "net/transfer.h"

#define SNIFF_BYTES 1024
#define MAX_HEADER_BYTES ((size_t)256 << 10)

size_t receive_header(void *bytes, size_t one, size_t size, void *argument)
{
	struct job *job = argument;
	struct http_reply *reply = job->reply;
	struct str line = str_trim((struct str){bytes, one * size});
	long status = 0;

	if (str_starts(line, "HTTP/")) {
		reply->headers.len = 0;
	} else if (line.len) {
		buf_add(&reply->headers, line);
		buf_putc(&reply->headers, '\n');
	} else {
		curl_easy_getinfo(job->easy, CURLINFO_RESPONSE_CODE, &status);
		reply->status = (int)status;
	}
	if (reply->headers.len > MAX_HEADER_BYTES)
		job_fail(job, STATE_SERVER_ERROR, "the headers do not end");
	return reply->state == STATE_OK ? size : 0;
}

/* False once we want no more. */
static bool take_body(struct job *job, struct str bytes)
{
	const struct http_request *request = &job->request;
	struct http_reply *reply = job->reply;

	if (request->sink && reply->status / 100 == 2) {
		job->is_final = true;
		return request->sink(request->sink_context, reply, bytes);
	}
	size_t room = request->max_bytes - reply->body.len;

	buf_add(&reply->body, str_slice(bytes, 0, room));
	job->is_put_off = !ration_grow(job);
	if (bytes.len > room || job->is_put_off)
		return false;
	if (job->sniffed || reply->body.len < SNIFF_BYTES)
		return true;
	job->sniffed = true;
	return !job_is_redirected(job) &&
	       (!request->is_wanted || request->is_wanted(reply));
}

static bool take_encoded(struct job *job, struct str bytes)
{
	struct str plain;

	do {
		job->decoding = decoder_run(job->decoder, &bytes, &plain);
		if (plain.len && !take_body(job, plain))
			return false;
	} while (job->decoding == DECODING_FULL);
	return true;
}

size_t receive_body(void *bytes, size_t one, size_t size, void *argument)
{
	struct job *job = argument;
	struct http_reply *reply = job->reply;
	struct str piece = {bytes, one * size};

	if (!piece.len)
		return 0;
	if (!job->has_body && !job->request.uncompressed)
		job->decoder =
			decoder_new(http_header(reply, "Content-Encoding"));
	job->has_body = true;
	reply->cut = !(job->decoder ? take_encoded(job, piece)
				    : take_body(job, piece));
	return reply->cut || job->decoding == DECODING_FAILED
		       ? CURL_WRITEFUNC_ERROR
		       : size;
}
