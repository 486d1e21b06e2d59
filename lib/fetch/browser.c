#include "fetch/browser.h"

#include <math.h>
#include <stdio.h>
#include <sys/socket.h>

#include "core/clock.h"
#include "core/file.h"
#include "core/json.h"
#include "core/pool.h"
#include "fetch/chromium.h"

#define START_SECONDS 60.0
#define MAX_MESSAGE_BYTES ((size_t)128 << 20)

static char *path;
static atomic_bool is_usable;
static atomic_long commands_sent;

/* Held to start the process, to write to it and to stop it. */
static pthread_mutex_t driving = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static int channel;
static FILE *messages; /* of that socket; NULL while there is no process */
static pthread_t reader;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* of this group */
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static LIST_HEAD(, tab) tabs;
static bool is_alive;

static void find_program(void)
{
	path = chromium_find();
	is_usable = path != NULL;
	if (!path)
		diag_note("some pages need scripts to show their text; "
			  "install the package 'chromium' to read them");
}

bool browser_is_usable(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, find_program);
	return is_usable;
}

/* Under the lock. */
static void add_letter(struct tab *tab, jv message, struct parcel *parcel)
{
	struct letter *letter = xcalloc(1, sizeof(*letter));

	*letter = (struct letter){message, parcel};
	STAILQ_INSERT_TAIL(&tab->letters, letter, link);
	pthread_cond_broadcast(&changed);
}

static void dispatch(jv message)
{
	long id = (long)json_number_at(message, "id", 0);
	struct str session = json_string_at(message, "sessionId");
	struct tab *tab;

	pthread_mutex_lock(&lock);
	LIST_FOREACH(tab, &tabs, link)
		if (id ? id == tab->awaited
		       : tab->session && str_is(session, tab->session))
			break;
	if (tab)
		add_letter(tab, message, NULL);
	else
		jv_free(message);
	pthread_mutex_unlock(&lock);
}

static void set_alive(bool alive)
{
	pthread_mutex_lock(&lock);
	is_alive = alive;
	pthread_cond_broadcast(&changed);
	pthread_mutex_unlock(&lock);
}

static void *read_messages(void *stream)
{
	struct buf message = {0};

	for (int c; message.len < MAX_MESSAGE_BYTES &&
		    (c = getc_unlocked(stream)) != EOF;) {
		if (c) {
			buf_putc(&message, (char)c);
		} else {
			dispatch(json_parse(buf_str(&message)));
			message.len = 0;
		}
	}
	buf_release(&message);
	set_alive(false);
	chromium_stop();
	return NULL;
}

void browser_stop(void)
{
	pthread_mutex_lock(&driving);
	if (messages) {
		shutdown(channel, SHUT_RDWR);
		pthread_join(reader, NULL);
		fclose(messages);
		messages = NULL;
	}
	pthread_mutex_unlock(&driving);
}

static void send_command(const struct tab *tab, long id, const char *method,
			 jv params)
{
	struct buf text = {0};

	buf_printf(&text, "{\"id\":%ld,\"method\":\"%s\",", id, method);
	if (tab->session && !str_starts(str_of(method), "Target."))
		buf_printf(&text, "\"sessionId\":\"%s\",", tab->session);
	buf_puts(&text, "\"params\":");
	json_dump(&text, params);
	buf_add(&text, STR("}\0"));

	pthread_mutex_lock(&driving);
	if (messages && !file_write_all(channel, buf_str(&text)))
		shutdown(channel, SHUT_RDWR);
	pthread_mutex_unlock(&driving);
	buf_release(&text);
}

void tab_send(struct tab *tab, const char *method, jv params)
{
	send_command(tab, ++commands_sent, method, params);
}

jv tab_call(struct tab *tab, const char *method, jv params, double deadline)
{
	jv result = jv_invalid();
	struct letter *letter;

	tab->awaited = ++commands_sent;
	send_command(tab, tab->awaited, method, params);
	for (bool answered = false;
	     !answered && (letter = tab_receive(tab, deadline));) {
		answered = jv_is_valid(json_at(letter->message, "id"));
		if (answered)
			result = jv_copy(json_at(letter->message, "result"));
		letter_free(letter);
	}
	return result;
}

void tab_post(struct tab *tab, struct parcel *parcel)
{
	pthread_mutex_lock(&lock);
	add_letter(tab, jv_invalid(), parcel);
	pthread_mutex_unlock(&lock);
}

struct letter *tab_receive(struct tab *tab, double deadline)
{
	pthread_mutex_lock(&lock);
	while (STAILQ_EMPTY(&tab->letters) && (is_alive || isinf(deadline)) &&
	       clock_seconds() < deadline)
		clock_wait(&changed, &lock,
			   fmin(deadline, clock_seconds() + 60));
	struct letter *letter = STAILQ_FIRST(&tab->letters);

	if (letter)
		STAILQ_REMOVE_HEAD(&tab->letters, link);
	pthread_mutex_unlock(&lock);
	return letter;
}

void letter_free(struct letter *letter)
{
	jv_free(letter->message);
	free(letter);
}

void tab_attach(struct tab *tab, struct str session)
{
	pthread_mutex_lock(&lock);
	tab->session = str_dup(session);
	pthread_mutex_unlock(&lock);
}

static bool start(struct tab *tab)
{
	browser_stop();
	if ((channel = chromium_start(path)) < 0)
		return false;
	if (!(messages = fdopen(channel, "r")))
		diag_die("out of memory");
	set_alive(true);
	reader = thread_start(read_messages, messages);

	jv version = tab_call(tab, "Browser.getVersion", jv_object(),
			      clock_seconds() + START_SECONDS);
	bool answered = jv_is_valid(version);

	jv_free(version);
	return answered;
}

bool tab_open(struct tab *tab)
{
	pthread_mutex_lock(&driving);
	pthread_mutex_lock(&lock);
	*tab = (struct tab){0};
	STAILQ_INIT(&tab->letters);
	LIST_INSERT_HEAD(&tabs, tab, link);
	bool was_alive = is_alive;

	pthread_mutex_unlock(&lock);
	if (!was_alive && is_usable && !start(tab)) {
		is_usable = false;
		browser_stop();
		diag_note(
			"'%s' will not start, so pages that need scripts stay "
			"unread; to see why, run it with --headless --dump-dom "
			"about:blank",
			path);
	}
	pthread_mutex_unlock(&driving);
	return is_usable;
}

void tab_close(struct tab *tab)
{
	pthread_mutex_lock(&lock);
	LIST_REMOVE(tab, link);
	pthread_mutex_unlock(&lock);
	for (struct letter *letter; (letter = tab_receive(tab, 0));)
		letter_free(letter);
	free(tab->session);
}
