/* Makes one request for each record, and adds what came of it. */
#include "net/http.h"
#include "core/clock.h"
#include "core/json.h"
#include "core/options.h"
#include "core/output.h"
#include "core/stream.h"
#include "net/address.h"

static struct stream *stream;
static long per_host;
static atomic_bool is_cancelled;

static const struct option_spec options[] = {
	{"per-host", "N", "requests at once", .integer = &per_host, .max = 999},
	{0},
};

static const struct program program = {"http", "[FILE ...]",
				       "Shows the HTTP client.", options};

static bool count_streamed(void *context, const struct http_reply *so_far,
			   struct str bytes)
{
	double before = record_number(context, "streamed", 0);

	(void)so_far;
	record_set(context, "streamed", jv_number(before + (double)bytes.len));
	return true;
}

static void add_reply(void *context, struct http_reply *reply)
{
	struct record *record = context;

	record_set_string(record, "state", str_of(state_name(reply->state)));
	record_set_string(record, "detail", str_of(reply->detail));
	record_set_string(record, "final_url", str_of(reply->url));
	record_set_string(record, "reply", buf_str(&reply->body));
	record_set(record, "status", jv_number(reply->status));
	http_reply_free(reply);
	stream_finish(stream, record);
}

static void send_request(struct http *http, struct record *record)
{
	char *url = str_dup(record_string(record, "url"));
	char *header = str_dup(record_string(record, "header"));
	const char *headers[] = {*header ? header : NULL, NULL};
	struct http_request request = {
		.url = url,
		.body = record_string(record, "body"),
		.headers = headers,
		.range_from = (uint64_t)record_number(record, "from", 0),
		.allow_private = true,
		.is_cancelled =
			record_has(record, "doomed") ? &is_cancelled : NULL,
		.not_before =
			clock_seconds() + record_number(record, "delay", 0),
		.stall_timeout = record_number(record, "stall", 0),
		.max_bytes = (size_t)record_number(record, "max_bytes", 0),
		.sink = record_has(record, "streamed") ? count_streamed : NULL,
		.sink_context = record,
	};

	http_start(http, &request, add_reply, record);
	free(header);
	free(url);
}

/* Connects to nothing. */
static void classify(struct record *record)
{
	char *host = str_dup(record_string(record, "address"));
	struct address address;

	if (address_of_host(host, &address))
		record_set(record, "public",
			   jv_bool(address_is_public(&address)));
	free(host);
}

int main(int argc, char **argv)
{
	stream = stream_open(options_parse(&program, argc, argv));
	struct http *http = http_open(
		&(struct http_settings){.per_host = (size_t)per_host});

	for (struct record *record; (record = stream_next(stream));) {
		if (record_has(record, "url")) {
			send_request(http, record);
			continue;
		}
		is_cancelled = is_cancelled || record_has(record, "cancel");
		http_wake(http);
		classify(record);
		stream_finish(stream, record);
	}
	http_close(http);
	stream_close(stream);
	return output_close();
}
