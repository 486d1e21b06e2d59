#include "research/toolbox.h"

#include <stdatomic.h>

#include "core/embed.h"
#include "core/utf8.h"
#include "fetch/excerpt.h"
#include "fetch/fetch.h"
#include "llm/wording.h"
#include "net/url.h"

#define MAX_RESULTS 10
#define MAX_TITLE_CHARS 200
#define MAX_SNIPPET_CHARS 400
#define MAX_URL_BYTES 2048
#define MAX_QUERY_CHARS 500
#define MAX_FAILED_IN_A_ROW 16

EMBED(definitions, "lib/research/tools.json")

struct toolbox {
	struct buf search_url; /* up to the query */
	size_t page_chars;
	struct http *http;
	atomic_int failed_in_a_row;
	_Atomic(char *) broken;
};

static void set_search_url(struct buf *out, struct str base)
{
	struct url url;
	const char *why;

	if (url_parse(&url, NULL, base, &why) != STATE_OK)
		diag_usage("bad address for SearXNG: %s", why);
	url_release(&url);

	struct str path = str_cut(&base, '?');

	while (str_ends(path, "/"))
		path.len--;
	buf_add(out, path);
	buf_puts(out, str_ends(path, "/search") ? "?" : "/search?");
	buf_add(out, base);
	buf_puts(out, base.len ? "&format=json&q=" : "format=json&q=");
}

struct toolbox *toolbox_open(const char *searxng, size_t page_chars)
{
	struct toolbox *toolbox = xcalloc(1, sizeof(*toolbox));

	set_search_url(&toolbox->search_url, str_of(searxng));
	toolbox->page_chars = page_chars;
	fetcher_open();
	toolbox->http = http_open(&(struct http_settings){
		.user_agent = fetch_options.user_agent,
		.per_host = (size_t)fetch_options.per_host,
		.paced = true,
	});
	return toolbox;
}

void toolbox_close(struct toolbox *toolbox)
{
	http_close(toolbox->http);
	fetcher_close();
	buf_release(&toolbox->search_url);
	free(toolbox->broken);
	free(toolbox);
}

jv toolbox_definitions(void)
{
	return json_parse(definitions());
}

const char *toolbox_broken(struct toolbox *toolbox)
{
	return toolbox->broken;
}

void tool_call_release(struct tool_call *call)
{
	buf_release(&call->text);
	buf_release(&call->error);
	buf_release(&call->urls);
	buf_release(&call->prose);
}

/* A call has failed if it has an error. It is not ours to touch after this. */
static void end_call(struct tool_call *call, bool is_fault)
{
	if (call->error.len) {
		call->is_fault = is_fault;
		buf_putc(&call->text, '{');
		wording_add_member(&call->text, "error", buf_str(&call->error));
		buf_putc(&call->text, '}');
	}
	sem_post(call->done);
}

static void add_url(struct tool_call *call, struct str url)
{
	buf_printf(&call->urls, "%.*s\n", STR_ARG(url));
}

static void add_prose(struct tool_call *call, const char *name, struct str text)
{
	wording_add_member(&call->text, name, text);
	buf_add(&call->prose, text);
	buf_putc(&call->prose, '\n');
}

static void add_results(struct tool_call *call, jv results)
{
	size_t added = 0;

	buf_putc(&call->text, '[');
	json_each(result, results) {
		struct str url = json_string_at(result, "url");

		if (!url.len || url.len > MAX_URL_BYTES || added == MAX_RESULTS)
			continue;
		buf_puts(&call->text, added++ ? ",\n{" : "{");
		wording_add_member(&call->text, "url", url);
		add_url(call, url);
		add_prose(call, "title",
			  utf8_head(json_string_at(result, "title"),
				    MAX_TITLE_CHARS));
		add_prose(call, "snippet",
			  utf8_head(json_string_at(result, "content"),
				    MAX_SNIPPET_CHARS));
		buf_putc(&call->text, '}');
	}
	buf_putc(&call->text, ']');
}

/* Sets the call's text or its error. False where no other search can work. */
static bool read_search(struct tool_call *call, const struct http_reply *reply,
			jv body)
{
	jv results = json_at(body, "results");
	int status = reply->status;

	if (reply->state != STATE_OK) {
		buf_printf(&call->error, "no answer from the search server: %s",
			   reply->detail);
		return reply->state == STATE_TIMEOUT ||
		       reply->state == STATE_SERVER_ERROR;
	}
	if (status / 100 != 2) {
		buf_printf(
			&call->error, "the search server answered %d%s", status,
			status == 403 ? " (add json to search.formats in its "
					"settings.yml)"
				      : "");
		return status != 401 && status != 403 && status != 404;
	}
	if (jv_get_kind(results) != JV_KIND_ARRAY)
		buf_puts(&call->error, "the search server's answer is not "
				       "SearXNG's JSON");
	else if (!json_length(results) &&
		 json_length(json_at(body, "unresponsive_engines")))
		buf_puts(&call->error, "the search engines did not answer");
	else
		add_results(call, results);
	return true;
}

static void give_up(struct toolbox *toolbox, struct str cause)
{
	char *none = NULL, *copy = str_dup(cause);

	if (atomic_compare_exchange_strong(&toolbox->broken, &none, copy))
		diag_fail("no more calls: %s", copy);
	else
		free(copy);
}

static void on_search(void *context, struct http_reply *reply)
{
	struct tool_call *call = context;
	struct toolbox *toolbox = call->toolbox;
	jv body = json_parse(buf_str(&reply->body));
	bool may_work = read_search(call, reply, body);

	if (!call->error.len)
		toolbox->failed_in_a_row = 0;
	else if (!may_work || ++toolbox->failed_in_a_row >= MAX_FAILED_IN_A_ROW)
		give_up(toolbox, buf_str(&call->error));
	jv_free(body);
	http_reply_free(reply);
	end_call(call, true);
}

static void start_search(struct toolbox *toolbox, struct tool_call *call)
{
	struct buf url = {0};

	buf_add(&url, buf_str(&toolbox->search_url));
	url_escape(&url, utf8_head(call->query, MAX_QUERY_CHARS));
	http_start(toolbox->http,
		   &(struct http_request){
			   .url = buf_cstr(&url),
			   .accept = "application/json",
			   .allow_private = true,
			   /* "!!g words" redirects to where the query says. */
			   .unfollowed = true,
			   .timeout = fetch_options.timeout,
			   .retries = (int)fetch_options.retries,
		   },
		   on_search, call);
	buf_release(&url);
}

static void add_page(struct tool_call *call, struct source *source)
{
	struct excerpt excerpt = {0};

	excerpt_choose(&excerpt, source, &(struct passage_query){call->focus},
		       call->toolbox->page_chars);
	add_url(call, call->url);
	add_url(call, str_of(source->final_url));
	buf_putc(&call->text, '{');
	wording_add_member(&call->text, "url", call->url);
	add_prose(call, "title",
		  utf8_head(str_of(source->page.title), MAX_TITLE_CHARS));
	add_prose(call, "date", str_of(source->page.date));
	if (excerpt.chars > call->toolbox->page_chars)
		buf_printf(&call->text, ",\n\"full_length\": %zu",
			   excerpt.chars);
	add_prose(call, "text", buf_str(&excerpt.text));
	buf_putc(&call->text, '}');
	excerpt_release(&excerpt);
}

static void on_page(void *context, struct source *source)
{
	struct tool_call *call = context;
	const struct page *page = &source->page;

	if (page->text.len)
		add_page(call, source);
	else
		buf_printf(&call->error, "cannot read the page: %s",
			   state_meaning(page->state));
	end_call(call, page->our_fault || page->state == STATE_NO_NETWORK ||
			       page->state == STATE_NOT_CACHED);
}

static void start_call(struct toolbox *toolbox, struct tool_call *call)
{
	bool searches = str_is(call->name, "search");

	if (!searches && !str_is(call->name, "read_page"))
		buf_puts(&call->error,
			 "the only tools are search and read_page");
	else if (!(searches ? call->query : call->url).len)
		buf_printf(&call->error,
			   "the arguments must be a JSON object with the "
			   "string '%s'",
			   searches ? "query" : "url");
	if (call->error.len)
		end_call(call, false);
	else if (searches)
		start_search(toolbox, call);
	else
		fetcher_get(call->url, on_page, call);
}

void toolbox_run(struct toolbox *toolbox, struct tool_call *calls, size_t count)
{
	sem_t done;

	sem_init(&done, 0, 0);
	for (size_t i = 0; i < count; i++) {
		calls[i].toolbox = toolbox;
		calls[i].done = &done;
		start_call(toolbox, &calls[i]);
	}
	while (count)
		count -= sem_wait(&done) == 0;
	sem_destroy(&done);
}
