#include "fetch/render.h"

#include <math.h>

#include "core/clock.h"
#include "core/embed.h"
#include "core/json.h"
#include "fetch/options.h"
#include "fetch/relay.h"
#include "net/url.h"

EMBED(snapshot_script, "lib/fetch/snapshot.js")

/*
 * The page's clock stands still while it waits for a request, and otherwise
 * leaps to its next timer. So this much of its time passes in a moment.
 */
#define PAGE_MILLISECONDS 5000
/* Shares of our time: for a request that is held open, and for the DOM. */
#define PATIENCE_SHARE 0.3
#define SNAPSHOT_SHARE 0.2
/* For commands that no page can hold up, so only a broken browser does. */
#define COMMAND_SECONDS 30.0

/* Runs a command, and gives one string of its result, or NULL. */
static char *call_for(struct tab *tab, const char *method, jv params,
		      const char *key)
{
	jv result = tab_call(tab, method, params,
			     clock_seconds() + COMMAND_SECONDS);
	struct str found = json_string_at(result, key);
	char *copy = found.ptr ? str_dup(found) : NULL;

	jv_free(result);
	return copy;
}

/* Opens a blank page in `context`, and gives its frame's id, or NULL. */
static char *open_page(struct tab *tab, const char *context)
{
	char *frame =
		call_for(tab, "Target.createTarget",
			 JSON_OBJECT({"url", jv_string("about:blank")},
				     {"browserContextId", jv_string(context)}),
			 "targetId");
	char *session =
		frame ? call_for(tab, "Target.attachToTarget",
				 JSON_OBJECT({"targetId", jv_string(frame)},
					     {"flatten", jv_true()}),
				 "sessionId")
		      : NULL;

	if (!session) {
		free(frame);
		return NULL;
	}
	tab_attach(tab, str_of(session));
	free(session);
	tab_send(tab, "Fetch.enable", jv_object());
	tab_send(tab, "Page.enable", jv_object());
	/* The answer shows that the page's process is up. */
	jv_free(tab_call(tab, "Emulation.setVirtualTimePolicy",
			 JSON_OBJECT({"policy", jv_string("pause")}),
			 clock_seconds() + COMMAND_SECONDS));
	return frame;
}

/* Without the last, a page that is always busy would never reach its timers. */
static void run_clock(struct tab *tab, const char *policy)
{
	tab_send(tab, "Emulation.setVirtualTimePolicy",
		 JSON_OBJECT({"policy", jv_string(policy)},
			     {"budget", jv_number(PAGE_MILLISECONDS)},
			     {"maxVirtualTimeTaskStarvationCount",
			      jv_number(100)}));
}

/* False once the page has had its time. */
static bool handle_event(struct relay *relay, jv event)
{
	struct str name = json_string_at(event, "method");

	if (str_is(name, "Fetch.requestPaused"))
		relay_request(relay, json_at(event, "params"));
	else if (str_is(name, "Page.javascriptDialogOpening"))
		tab_send(relay->tab, "Page.handleJavaScriptDialog",
			 JSON_OBJECT({"accept", jv_false()}));
	else if (str_is(name, "Page.frameNavigated") &&
		 json_is(event, "params.frame.id", relay->frame))
		run_clock(relay->tab, "pauseIfNetworkFetchesPending");
	return !str_is(name, "Emulation.virtualTimeBudgetExpired") &&
	       !str_is(name, "Inspector.targetCrashed");
}

/* False if it gave up, as when a request leaves it `patience` without news. */
static bool serve_page(struct relay *relay, double patience)
{
	bool running = true;

	while (running && !relay->redirect &&
	       clock_seconds() < relay->deadline) {
		double until =
			relay->pending ? clock_seconds() + patience : INFINITY;
		struct letter *letter =
			tab_receive(relay->tab, fmin(until, relay->deadline));

		if (!letter)
			return false;
		if (letter->parcel)
			relay_deliver(relay, letter->parcel);
		else
			running = handle_event(relay, letter->message);
		letter_free(letter);
	}
	return true;
}

/* A script may change the path that is shown, but never the origin. */
static void take_address(struct http_reply *document, struct str shown)
{
	struct url before, after;

	url_parse(&before, NULL, str_of(document->url), NULL);
	if (url_parse(&after, NULL, shown, NULL) == STATE_OK &&
	    url_same_origin(&before, &after) &&
	    strcmp(before.text, after.text) != 0) {
		buf_printf(&document->hops, "%s\n", document->url);
		free(document->url);
		document->url = str_dup(str_of(after.text));
	}
	url_release(&before);
	url_release(&after);
}

static bool take_snapshot(struct tab *tab, struct http_reply *document,
			  double deadline)
{
	size_t limit = (size_t)fetch_options.max_bytes;
	jv call = jv_string_fmt("(%s)(%zu)", snapshot_script().ptr, limit);
	jv result = tab_call(
		tab, "Runtime.evaluate",
		JSON_OBJECT({"expression", call}, {"returnByValue", jv_true()}),
		deadline);
	struct str shown = json_string_at(result, "result.value.0");
	struct str markup = json_string_at(result, "result.value.1");
	/* Anything else is a blank tab, or the browser's own error page. */
	bool taken = markup.len && str_starts(shown, "http");

	if (taken) {
		take_address(document, shown);
		document->body.len = 0;
		buf_add(&document->body, str_slice(markup, 0, limit));
		document->cut |= markup.len >= limit;
	}
	jv_free(result);
	return taken;
}

static struct rendering render_in(struct relay *relay, double seconds)
{
	double began = clock_seconds();
	struct rendering result = {0};

	relay->deadline = began + seconds * (1 - SNAPSHOT_SHARE);
	tab_send(relay->tab, "Page.navigate",
		 JSON_OBJECT({"url", jv_string(relay->document->url)}));
	if (!serve_page(relay, seconds * PATIENCE_SHARE)) {
		run_clock(relay->tab, "advance");
		serve_page(relay, INFINITY);
	}
	relay_stop(relay);
	if (!relay->redirect &&
	    !take_snapshot(relay->tab, relay->document, began + seconds))
		result.failure = "they did not finish";
	result.redirect = relay->redirect;
	result.unloaded = relay->unloaded;
	result.seconds = clock_seconds() - began;
	return result;
}

struct rendering render_page(struct http *http, struct http_reply *document,
			     double seconds)
{
	struct rendering result = {.failure = "Chromium failed"};
	struct tab tab;
	/* A context of its own keeps each page from the others' cookies. */
	char *context = tab_open(&tab)
				? call_for(&tab, "Target.createBrowserContext",
					   jv_object(), "browserContextId")
				: NULL;
	char *frame = context ? open_page(&tab, context) : NULL;

	if (frame)
		result = render_in(&(struct relay){&tab, http, document, frame},
				   seconds);
	if (context)
		tab_send(&tab, "Target.disposeBrowserContext",
			 JSON_OBJECT({"browserContextId", jv_string(context)}));
	tab_close(&tab);
	free(frame);
	free(context);
	return result;
}
