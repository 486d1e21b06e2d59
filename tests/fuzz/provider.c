/*
 * A letter that chooses the protocol and the search, a draft's entry in the
 * cache, and then each reply of the provider or the search server, by line.
 * A reply may begin with its status.
 */
#include <unistd.h>

#include "fetch/options.h"
#include "net/http.h"
#include "research/writer.h"

#include "fuzz.h"

static struct str entry, replies;

bool cache_get(struct cache *cache, const struct digest *key, struct buf *value)
{
	(void)cache, (void)key;
	buf_add(value, entry);
	return entry.len;
}

struct http_reply *http_perform(struct http *http,
				const struct http_request *request)
{
	struct http_reply *reply = xcalloc(1, sizeof(*reply));
	struct str line = str_cut(&replies, '\n');

	(void)http;
	check_utf8(request->body);
	for (; ascii_is_digit(str_at(line, 0)); line = str_from(line, 1))
		reply->status = reply->status % 100 * 10 + (line.ptr[0] - '0');
	if (!reply->status)
		reply->status = line.len ? 200 : 401;
	reply->state = STATE_OK;
	buf_add(&reply->body, line);
	return reply;
}

void http_start(struct http *http, const struct http_request *request,
		http_done *done, void *context)
{
	done(context, http_perform(http, request));
}

int usleep(useconds_t useconds)
{
	(void)useconds;
	return 0;
}

void fuzz(struct str input)
{
	char choice = str_at(str_cut(&input, '\n'), 0);
	struct research research = {
		.model = choice & 1 ? "anthropic:m" : "openai:m",
		.searxng = choice & 2 ? "http://127.0.0.1:1" : NULL,
		.depth = 4,
		.context = 1200,
		.page_chars = 100,
	};
	struct record *question = record_new();

	entry = str_cut(&input, '\n');
	replies = input;
	setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1", true);
	setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:1", true);
	fetch_options.offline = true;
	fetch_options.cache = "/dev/null";
	llm_settings.retries = 0;

	record_set_string(question, "prompt", STR("Why does ice float?"));
	research_open(&research, NULL);
	research_answer(&research, question);
	assert(record_has(question, "article") ||
	       record_has(question, "error"));
	research_close(&research);
	record_free(question);
}
