#include "fetch/relay.h"

#include <math.h>
#include <nettle/base64.h>

#include "core/clock.h"
#include "core/json.h"
#include "fetch/options.h"
#include "net/url.h"
#include "text/wordlist.h"

#define MAX_REQUESTS 300
#define MAX_TOTAL_BYTES ((size_t)64 << 20)

/* Text can come of these. Images, fonts, beacons and the like are refused. */
#define NEEDED_TYPES "|script|xhr|fetch|"
#define READING_METHODS "|get|post|options|"
/* These are our client's business, in one direction or the other. */
#define OWN_HEADERS                                                            \
	"|accept-encoding|connection|content-encoding|content-length|host|"    \
	"transfer-encoding|user-agent|"

struct parcel {
	struct tab *tab;
	char *id;
	struct http_reply *reply;
};

static void refuse(struct relay *relay, struct str id)
{
	tab_send(relay->tab, "Fetch.failRequest",
		 JSON_OBJECT({"requestId", json_of_str(id)},
			     {"errorReason", jv_string("Aborted")}));
}

static jv json_of_base64(struct str bytes)
{
	size_t size = BASE64_ENCODE_RAW_LENGTH(bytes.len);
	char *text = xcalloc(size + 1, 1);

	if (bytes.len)
		base64_encode_raw(text, bytes.len, (const uint8_t *)bytes.ptr);
	jv encoded = json_of_str((struct str){text, size});

	free(text);
	return encoded;
}

static void fulfil(struct relay *relay, struct str id, int status,
		   struct str headers, struct str body)
{
	struct buf passed = {0};

	while (headers.len) {
		struct str line = str_cut(&headers, '\n'), value = line;

		if (!wordlist_has(OWN_HEADERS, str_cut(&value, ':'))) {
			buf_add(&passed, line);
			buf_putc(&passed, '\0');
		}
	}
	tab_send(relay->tab, "Fetch.fulfillRequest",
		 JSON_OBJECT({"requestId", json_of_str(id)},
			     {"responseCode", jv_number(status)},
			     {"responsePhrase", jv_string("Relayed")},
			     {"binaryResponseHeaders",
			      json_of_base64(buf_str(&passed))},
			     {"body", json_of_base64(body)}));
	buf_release(&passed);
}

static void on_reply(void *context, struct http_reply *reply)
{
	struct parcel *parcel = context;

	parcel->reply = reply;
	tab_post(parcel->tab, parcel);
}

/* The lines, then NULL; each and the array are the caller's to free. */
static char **header_lines(jv headers)
{
	VEC(char *) lines = {0};

	if (jv_get_kind(headers) == JV_KIND_OBJECT) {
		jv_object_foreach(headers, name, value) {
			struct str key = json_string_at(name, "");

			if (!wordlist_has(OWN_HEADERS, key))
				vec_push(&lines,
					 xasprintf("%s: %.*s", key.ptr,
						   STR_ARG(json_string_at(
							   value, ""))));
			jv_free(name);
			jv_free(value);
		}
	}
	vec_push(&lines, NULL);
	return lines.at;
}

/* A redirect goes back to the tab, whose next request is checked in turn. */
static void forward(struct relay *relay, struct str id, jv asked)
{
	struct parcel *parcel = xcalloc(1, sizeof(*parcel));
	char **headers = header_lines(json_at(asked, "headers"));
	struct http_request request = {
		.url = json_string_at(asked, "url").ptr,
		.method = json_string_at(asked, "method").ptr,
		.body = json_string_at(asked, "postData"),
		.headers = (const char *const *)headers,
		.unfollowed = true,
		.allow_private = fetch_options.allow_private,
		.urgent = true,
		.is_cancelled = &relay->has_stopped,
		.timeout = fmax(relay->deadline - clock_seconds(), 0.001),
		.max_bytes = (size_t)fetch_options.max_bytes,
	};

	if (!request.body.ptr && json_is(asked, "method", "POST"))
		request.body = STR("");
	*parcel = (struct parcel){relay->tab, str_dup(id)};
	relay->requests++;
	relay->pending++;
	http_start(relay->http, &request, on_reply, parcel);
	for (char **line = headers; *line; line++)
		free(*line);
	free(headers);
}

/* Going elsewhere is a hop for the caller; reloading would only repeat. */
static void navigate(struct relay *relay, struct str id, struct str url)
{
	const struct http_reply *page = relay->document;
	char *key = url_key(url);

	if (!relay->shown) {
		fulfil(relay, id, page->status, buf_str(&page->headers),
		       buf_str(&page->body));
	} else {
		refuse(relay, id);
		if (!relay->redirect && strcmp(key, page->url) != 0)
			relay->redirect = str_dup(str_of(key));
	}
	relay->shown = true;
	free(key);
}

void relay_request(struct relay *relay, jv paused)
{
	struct str id = json_string_at(paused, "requestId");
	struct str type = json_string_at(paused, "resourceType");
	jv asked = json_at(paused, "request");

	if (str_is(type, "Document") &&
	    json_is(paused, "frameId", relay->frame)) {
		navigate(relay, id, json_string_at(asked, "url"));
	} else if (str_is(type, "Stylesheet")) {
		/* Some applications give up when one fails to load. */
		fulfil(relay, id, 200,
		       STR("Content-Type: text/css\n"
			   "Access-Control-Allow-Origin: *\n"),
		       STR(""));
	} else if (!wordlist_has(NEEDED_TYPES, type) ||
		   !wordlist_has(READING_METHODS,
				 json_string_at(asked, "method"))) {
		refuse(relay, id);
	} else if (relay->requests >= MAX_REQUESTS ||
		   relay->bytes >= MAX_TOTAL_BYTES) {
		relay->unloaded = "they ask for more than we load";
		refuse(relay, id);
	} else {
		forward(relay, id, asked);
	}
}

void relay_deliver(struct relay *relay, struct parcel *parcel)
{
	struct http_reply *reply = parcel->reply;

	relay->bytes += reply->body.len;
	relay->document->is_private |= reply->is_private;
	if (reply->state != STATE_OK || reply->status == 429 ||
	    reply->status >= 500)
		relay->unloaded = "something that they load did not come";
	if (reply->state == STATE_OK)
		fulfil(relay, str_of(parcel->id), reply->status,
		       buf_str(&reply->headers), buf_str(&reply->body));
	else
		refuse(relay, str_of(parcel->id));
	relay->pending--;
	http_reply_free(reply);
	free(parcel->id);
	free(parcel);
}

void relay_stop(struct relay *relay)
{
	relay->has_stopped = true;
	http_wake(relay->http);
	while (relay->pending) {
		struct letter *letter = tab_receive(relay->tab, INFINITY);

		if (letter->parcel)
			relay_deliver(relay, letter->parcel);
		letter_free(letter);
	}
}
