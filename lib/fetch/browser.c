#include "fetch/browser.h"

#include <errno.h>
#include <math.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/file.h"
#include "core/json.h"
#include "core/pool.h"
#include "fetch/chromium.h"

#define START_SECONDS 60.0
#define READ_BYTES 65536
#define MAX_MESSAGE_BYTES ((size_t)128 << 20)

struct browser {
	pthread_mutex_t starting;
	pthread_t reader;

	pthread_mutex_t sending;
	struct chromium process; /* changed only under both of those */

	pthread_mutex_t lock; /* of this group */
	pthread_cond_t changed;
	LIST_HEAD(, tab) tabs;
	long last_command;
	char *path;
	bool searched, unusable, alive;
};

struct browser *browser_new(void)
{
	struct browser *browser = xcalloc(1, sizeof(*browser));

	pthread_mutex_init(&browser->starting, NULL);
	pthread_mutex_init(&browser->sending, NULL);
	pthread_mutex_init(&browser->lock, NULL);
	pthread_cond_init(&browser->changed, NULL);
	return browser;
}

static void stop(struct browser *browser)
{
	if (!browser->process.pid)
		return;
	pthread_mutex_lock(&browser->sending);
	chromium_stop(&browser->process);
	pthread_join(browser->reader, NULL);
	close(browser->process.socket);
	pthread_mutex_unlock(&browser->sending);
}

void browser_free(struct browser *browser)
{
	stop(browser);
	pthread_cond_destroy(&browser->changed);
	pthread_mutex_destroy(&browser->lock);
	pthread_mutex_destroy(&browser->sending);
	pthread_mutex_destroy(&browser->starting);
	free(browser->path);
	free(browser);
}

bool browser_is_usable(struct browser *browser)
{
	pthread_mutex_lock(&browser->lock);
	if (!browser->searched) {
		browser->searched = true;
		browser->path = chromium_find();
		browser->unusable = !browser->path;
		if (browser->unusable)
			diag_note(
				"some pages need scripts to show their text; "
				"install the package 'chromium' to read them");
	}
	bool usable = !browser->unusable;

	pthread_mutex_unlock(&browser->lock);
	return usable;
}

static void add_letter(struct tab *tab, jv message, void *parcel)
{
	struct letter *letter = xcalloc(1, sizeof(*letter));

	*letter = (struct letter){message, parcel};
	STAILQ_INSERT_TAIL(&tab->letters, letter, link);
}

static void dispatch(struct browser *browser, jv message)
{
	long id = (long)json_number_at(message, "id", 0);
	struct str session = json_string_at(message, "sessionId");
	struct tab *tab;

	pthread_mutex_lock(&browser->lock);
	LIST_FOREACH(tab, &browser->tabs, link)
		if (id ? id == tab->awaited
		       : tab->session && str_is(session, tab->session))
			break;
	if (!tab) {
		jv_free(message);
	} else if (id) {
		tab->result = message;
		tab->awaited = 0;
	} else {
		add_letter(tab, message, NULL);
	}
	pthread_cond_broadcast(&browser->changed);
	pthread_mutex_unlock(&browser->lock);
}

static void *read_messages(void *argument)
{
	struct browser *browser = argument;
	struct buf message = {0};
	char *bytes = xcalloc(READ_BYTES, 1);

	while (message.len < MAX_MESSAGE_BYTES) {
		ssize_t got = TEMP_FAILURE_RETRY(
			read(browser->process.socket, bytes, READ_BYTES));

		if (got <= 0)
			break;
		for (struct str rest = {bytes, (size_t)got}; rest.len;) {
			bool ends = memchr(rest.ptr, '\0', rest.len);

			buf_add(&message, str_cut(&rest, '\0'));
			if (ends) {
				dispatch(browser,
					 json_parse(buf_str(&message)));
				message.len = 0;
			}
		}
	}
	free(bytes);
	buf_release(&message);
	pthread_mutex_lock(&browser->lock);
	browser->alive = false;
	pthread_cond_broadcast(&browser->changed);
	pthread_mutex_unlock(&browser->lock);
	return NULL;
}

static void send_command(struct tab *tab, const char *method, jv params,
			 bool awaits)
{
	struct browser *browser = tab->browser;
	struct buf text = {0};

	pthread_mutex_lock(&browser->lock);
	long id = ++browser->last_command;

	tab->awaited = awaits ? id : 0;
	pthread_mutex_unlock(&browser->lock);

	buf_printf(&text, "{\"id\":%ld,\"method\":\"%s\",", id, method);
	if (tab->session && !str_starts(str_of(method), "Target.")) {
		buf_puts(&text, "\"sessionId\":");
		json_quote(&text, str_of(tab->session));
		buf_putc(&text, ',');
	}
	buf_puts(&text, "\"params\":");
	json_dump(&text, params);
	buf_add(&text, STR("}\0"));

	pthread_mutex_lock(&browser->sending);
	if (browser->process.pid &&
	    !file_write_all(browser->process.socket, buf_str(&text)))
		shutdown(browser->process.socket, SHUT_RDWR);
	pthread_mutex_unlock(&browser->sending);
	buf_release(&text);
}

void tab_send(struct tab *tab, const char *method, jv params)
{
	send_command(tab, method, params, false);
}

/* Under the lock. False when there is no point in waiting any longer. */
static bool await_change(struct browser *browser, double deadline)
{
	if (isfinite(deadline) &&
	    (!browser->alive || clock_seconds() >= deadline))
		return false;
	clock_wait(&browser->changed, &browser->lock,
		   fmin(deadline, clock_seconds() + 60));
	return true;
}

jv tab_call(struct tab *tab, const char *method, jv params, double deadline)
{
	struct browser *browser = tab->browser;

	send_command(tab, method, params, true);
	pthread_mutex_lock(&browser->lock);
	while (tab->awaited && await_change(browser, deadline))
		;
	jv message = tab->result;

	tab->result = jv_invalid();
	tab->awaited = 0;
	pthread_mutex_unlock(&browser->lock);

	jv result = jv_copy(json_at(message, "result"));

	jv_free(message);
	return result;
}

void tab_post(struct tab *tab, void *parcel)
{
	struct browser *browser = tab->browser;

	pthread_mutex_lock(&browser->lock);
	add_letter(tab, jv_invalid(), parcel);
	pthread_cond_broadcast(&browser->changed);
	pthread_mutex_unlock(&browser->lock);
}

struct letter *tab_receive(struct tab *tab, double deadline)
{
	struct browser *browser = tab->browser;

	pthread_mutex_lock(&browser->lock);
	while (STAILQ_EMPTY(&tab->letters) && await_change(browser, deadline))
		;
	struct letter *letter = STAILQ_FIRST(&tab->letters);

	if (letter)
		STAILQ_REMOVE_HEAD(&tab->letters, link);
	pthread_mutex_unlock(&browser->lock);
	return letter;
}

void letter_free(struct letter *letter)
{
	jv_free(letter->message);
	free(letter);
}

void tab_attach(struct tab *tab, struct str session)
{
	pthread_mutex_lock(&tab->browser->lock);
	tab->session = str_dup(session);
	pthread_mutex_unlock(&tab->browser->lock);
}

static bool start(struct tab *tab)
{
	struct browser *browser = tab->browser;

	pthread_mutex_lock(&browser->sending);
	bool started = chromium_start(&browser->process, browser->path);

	pthread_mutex_unlock(&browser->sending);
	if (!started)
		return false;
	pthread_mutex_lock(&browser->lock);
	browser->alive = true;
	pthread_mutex_unlock(&browser->lock);
	browser->reader = thread_start(read_messages, browser);

	jv version = tab_call(tab, "Browser.getVersion", jv_object(),
			      clock_seconds() + START_SECONDS);

	started = jv_is_valid(version);
	jv_free(version);
	return started;
}

bool tab_open(struct tab *tab, struct browser *browser)
{
	*tab = (struct tab){.browser = browser, .result = jv_invalid()};
	STAILQ_INIT(&tab->letters);
	pthread_mutex_lock(&browser->starting);
	pthread_mutex_lock(&browser->lock);
	LIST_INSERT_HEAD(&browser->tabs, tab, link);
	bool ready = browser->alive, unusable = browser->unusable;

	pthread_mutex_unlock(&browser->lock);

	if (!ready && !unusable) {
		stop(browser);
		ready = start(tab);
	}
	if (!ready && !unusable) {
		stop(browser);
		diag_note(
			"'%s' will not start, so pages that need scripts stay "
			"unread; to see why, run it with --headless --dump-dom "
			"about:blank",
			browser->path);
		pthread_mutex_lock(&browser->lock);
		browser->unusable = true;
		pthread_mutex_unlock(&browser->lock);
	}
	pthread_mutex_unlock(&browser->starting);
	return ready;
}

void tab_close(struct tab *tab)
{
	pthread_mutex_lock(&tab->browser->lock);
	LIST_REMOVE(tab, link);
	pthread_mutex_unlock(&tab->browser->lock);
	for (struct letter *letter; (letter = tab_receive(tab, 0));)
		letter_free(letter);
	free(tab->session);
}
