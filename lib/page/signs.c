#include "page/signs.h"

#include <pthread.h>
#include <utf8proc.h>

#include "core/embed.h"
#include "core/utf8.h"
#include "page/entries.h"

EMBED(signs_file, "lib/page/signs.txt")

#define MAX_ENTRY_CHARS 48
#define MAX_NOTICE_BYTES 96

static const char *const headings[SIGN_COUNT] = {
	[SIGN_CHALLENGE_MARKUP] = "challenge markup",
	[SIGN_CHALLENGE_ADDRESS] = "challenge address",
	[SIGN_MISSING_ADDRESS] = "missing address",
	[SIGN_PARKING_MARKUP] = "parking markup",
	[SIGN_PARKING_ADDRESS] = "parking address",
	[SIGN_LOGIN_ADDRESS] = "login address",
	[SIGN_CONSENT_ADDRESS] = "consent address",
	[SIGN_EXPIRING_ADDRESS] = "expiring address",
	[SIGN_REDIRECTOR_ADDRESS] = "redirector address",
	[SIGN_SOCIAL_HOST] = "social host",
	[SIGN_CHALLENGE_TITLE] = "challenge title",
	[SIGN_CHALLENGE] = "challenge",
	[SIGN_DENIAL] = "denial",
	[SIGN_REFUSAL] = "refusal",
	[SIGN_THROTTLE] = "throttle",
	[SIGN_FAILURE] = "failure",
	[SIGN_OUTAGE] = "outage",
	[SIGN_SCRAPER] = "scraper",
	[SIGN_MISSING_PAGE] = "missing page",
	[SIGN_MISSING_ITEM] = "missing item",
	[SIGN_MISSING_TITLE] = "missing title",
	[SIGN_TOPIC] = "topic",
	[SIGN_MISSING] = "missing",
	[SIGN_FILLER] = "filler",
	[SIGN_PARKING_TITLE] = "parking title",
	[SIGN_PARKING] = "parking",
	[SIGN_LOGIN_TITLE] = "login title",
	[SIGN_LOGIN] = "login",
	[SIGN_CONSENT_TITLE] = "consent title",
	[SIGN_CONSENT] = "consent",
	[SIGN_TRACKING] = "tracking",
	[SIGN_GATE] = "gate",
	[SIGN_OFFER] = "offer",
	[SIGN_SCRIPT] = "script",
	[SIGN_WAITING] = "waiting",
	[SIGN_LEAVING] = "leaving",
	[SIGN_POINTER] = "pointer",
	[SIGN_THREAD_ADDRESS] = "thread address",
	[SIGN_INCIDENT] = "incident",
	[SIGN_CREDENTIAL] = "credential",
	[SIGN_APOLOGY] = "apology",
	[SIGN_HOME] = "home",
	[SIGN_SECTION] = "section",
};

struct entry {
	struct str text;
	const char *vendor;
};

static VEC(struct entry) lists[SIGN_COUNT];

static bool is_word_character(int32_t c)
{
	if (c < 0x80)
		return ascii_is_alnum(c);
	utf8proc_category_t category = utf8proc_category(c);

	return category >= UTF8PROC_CATEGORY_LU &&
	       category <= UTF8PROC_CATEGORY_NO;
}

void signs_fold(struct str text, struct buf *out)
{
	buf_putc(out, ' ');
	for (size_t at = 0; at < text.len;) {
		int32_t c = utf8_next(text, &at);

		if (ascii_is_alnum(c)) {
			buf_putc(out, ascii_lower((char)c));
		} else if (is_word_character(c)) {
			utf8_put(out, utf8proc_tolower(c));
		} else if (c != '\'' && c != 0x2019) {
			if (out->ptr[out->len - 1] != ' ')
				buf_putc(out, ' ');
			if (c == '\n')
				buf_puts(out, "\n ");
		}
	}
	if (out->ptr[out->len - 1] != ' ')
		buf_putc(out, ' ');
}

/* Thai and East Asia's scripts put no space around a word or its endings. */
static bool is_unspaced(struct str text)
{
	for (size_t at = 0; at < text.len;)
		if (utf8_next(text, &at) >= 0xe00 && text.ptr[at - 3] != '\xe1')
			return true;
	return false;
}

static void add_entry(struct str heading, struct str text)
{
	size_t arrow = MIN(str_find(text, STR(" => ")), text.len);
	struct str vendor = str_from(text, arrow + strlen(" => "));
	struct entry entry = {str_slice(text, 0, arrow),
			      vendor.len ? str_dup(vendor) : ""};
	size_t sign = 0;

	while (!str_is(heading, headings[sign]))
		if (++sign == SIGN_COUNT)
			diag_die("no list of signs is called '%.*s'",
				 STR_ARG(heading));
	if (sign >= SIGN_WORDS) {
		struct buf folded = {0};

		signs_fold(entry.text, &folded);
		entry.text = buf_str(&folded);
		if (is_unspaced(text))
			entry.text = str_trim(entry.text);
	}
	vec_push(&lists[sign], entry);
}

static void read_lists(void)
{
	entries_read(signs_file(), add_entry);
}

static void load(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, read_lists);
}

const char *signs_find(enum sign sign, struct str text)
{
	load();
	for (size_t i = 0; i < lists[sign].len; i++)
		if (str_find(text, lists[sign].at[i].text) != NOT_FOUND)
			return lists[sign].at[i].vendor;
	return NULL;
}

size_t signs_count(enum sign sign, struct str folded)
{
	size_t count = 0;

	load();
	for (size_t i = 0; i < lists[sign].len; i++)
		count += str_find(folded, lists[sign].at[i].text) != NOT_FOUND;
	return count;
}

bool signs_occur(enum sign sign, struct str text)
{
	struct buf folded = {0};

	signs_fold(text, &folded);
	bool found = signs_find(sign, buf_str(&folded));

	buf_release(&folded);
	return found;
}

/* How far the longest entry that starts the line's next word reaches. */
static size_t reach_of(enum sign sign, struct str line)
{
	size_t reach = 0;

	for (size_t i = 0; i < lists[sign].len; i++) {
		struct str entry = lists[sign].at[i].text;
		size_t gap = *line.ptr == ' ' && *entry.ptr != ' ';

		if (str_equal(str_slice(line, gap, gap + entry.len), entry))
			reach = MAX(reach,
				    gap + entry.len - str_ends(entry, " "));
	}
	return reach;
}

bool signs_begin(enum sign sign, struct str text)
{
	struct buf folded = {0};

	load();
	signs_fold(utf8_head(text, MAX_ENTRY_CHARS), &folded);
	bool found = reach_of(sign, buf_str(&folded)) > 0;

	buf_release(&folded);
	return found;
}

static bool fills(enum sign sign, struct str line)
{
	bool found = false;

	while (str_trim(line).len) {
		size_t reach = reach_of(sign, line);
		bool is_status = line.len > 4 && line.ptr[4] == ' ' &&
				 strchr("45", line.ptr[1]) &&
				 ascii_is_digit(line.ptr[3]);

		found |= reach ||
			 (sign == SIGN_MISSING && str_starts(line, " 404 "));
		if (!reach && sign == SIGN_MISSING)
			reach = MAX(reach_of(SIGN_MISSING_PAGE, line),
				    reach_of(SIGN_MISSING_ITEM, line));
		if (!reach)
			reach = is_status ? 4 : reach_of(SIGN_FILLER, line);
		if (!reach)
			return false;
		line = str_from(line, reach);
	}
	return found;
}

bool signs_fill_line(enum sign sign, struct str folded)
{
	load();
	while (folded.len) {
		struct str line = str_cut(&folded, '\n');

		if (line.len <= MAX_NOTICE_BYTES && fills(sign, line))
			return true;
	}
	return false;
}

static bool splits_word(struct str url, size_t at)
{
	char before = str_at(url, at - 1), after = str_at(url, at);

	return (ascii_is_alnum(before) || before == '-') &&
	       (ascii_is_alnum(after) || after == '-');
}

bool signs_in_address(enum sign sign, struct str url)
{
	load();
	for (size_t i = 0; i < lists[sign].len; i++) {
		struct str entry = lists[sign].at[i].text;
		size_t at = str_find(url, entry);

		if (at != NOT_FOUND && !splits_word(url, at) &&
		    !splits_word(url, at + entry.len))
			return true;
	}
	return false;
}
