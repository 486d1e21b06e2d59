#include "page/signs.h"

#include <pthread.h>
#include <utf8proc.h>

#include "core/embed.h"
#include "core/intern.h"
#include "core/utf8.h"
#include "page/entries.h"
#include "text/script.h"

EMBED(signs_file, "lib/page/signs.txt")

#define MAX_ENTRY_CHARS 48
#define MAX_NOTICE_BYTES 96

struct sign {
	struct str text;
	const char *vendor;
};

struct signs {
	struct sign *at;
	size_t len, cap;
};

static struct intern headings;
static VEC(struct signs) lists;

bool character_is_alphanumeric(int32_t c)
{
	if (c < 0x80)
		return ascii_is_alnum(c);
	return utf8proc_category(c) >= UTF8PROC_CATEGORY_LU &&
	       utf8proc_category(c) <= UTF8PROC_CATEGORY_NO;
}

void signs_fold(struct str text, struct buf *out)
{
	buf_putc(out, ' ');
	for (size_t at = 0; at < text.len;) {
		int32_t c = utf8_next(text, &at);

		if (ascii_is_alnum(c)) {
			buf_putc(out, ascii_lower((char)c));
		} else if (character_is_alphanumeric(c)) {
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
		if (character_is_ideograph(utf8_next(text, &at)))
			return true;
	return false;
}

static void add_entry(struct str heading, struct str text)
{
	size_t arrow = MIN(str_find(text, STR(" => ")), text.len);
	struct sign sign = {str_slice(text, 0, arrow),
			    str_dup(str_from(text, arrow + strlen(" => ")))};
	size_t number = intern_add(&headings, heading);

	if (!str_ends(heading, " markup") && !str_ends(heading, " address")) {
		struct buf folded = {0};

		signs_fold(sign.text, &folded);
		sign.text = buf_str(&folded);
		if (is_unspaced(text))
			sign.text = str_trim(sign.text);
	}
	if (number == lists.len)
		vec_push(&lists, (struct signs){0});
	vec_push(&lists.at[number], sign);
}

static void read_lists(void)
{
	entries_read(signs_file(), add_entry);
}

static struct signs signs_of(const char *list)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, read_lists);
	size_t number = intern_find(&headings, str_of(list));

	if (number == NOT_FOUND)
		diag_die("no list of signs is called '%s'", list);
	return lists.at[number];
}

const char *signs_find(const char *list, struct str text)
{
	struct signs signs = signs_of(list);

	for (size_t i = 0; i < signs.len; i++)
		if (str_find(text, signs.at[i].text) != NOT_FOUND)
			return signs.at[i].vendor;
	return NULL;
}

size_t signs_count(const char *list, struct str folded)
{
	struct signs signs = signs_of(list);
	size_t count = 0;

	for (size_t i = 0; i < signs.len; i++)
		count += str_find(folded, signs.at[i].text) != NOT_FOUND;
	return count;
}

bool signs_occur(const char *list, struct str text)
{
	struct buf folded = {0};

	signs_fold(text, &folded);
	bool found = signs_find(list, buf_str(&folded));

	buf_release(&folded);
	return found;
}

/* How far the longest entry that starts the line's next word reaches. */
static size_t reach_of(const char *list, struct str line)
{
	struct signs signs = signs_of(list);
	size_t reach = 0;

	for (size_t i = 0; i < signs.len; i++) {
		struct str entry = signs.at[i].text;
		size_t gap = *line.ptr == ' ' && *entry.ptr != ' ';

		if (str_equal(str_slice(line, gap, gap + entry.len), entry))
			reach = MAX(reach,
				    gap + entry.len - str_ends(entry, " "));
	}
	return reach;
}

bool signs_begin(const char *list, struct str text)
{
	struct buf folded = {0};

	signs_fold(utf8_head(text, MAX_ENTRY_CHARS), &folded);
	bool found = reach_of(list, buf_str(&folded)) > 0;

	buf_release(&folded);
	return found;
}

static bool fills(const char *list, struct str line)
{
	bool found = false, of_missing = strcmp(list, "missing") == 0;

	while (str_trim(line).len) {
		size_t reach = reach_of(list, line);
		bool is_status = line.len > 4 && line.ptr[4] == ' ' &&
				 strchr("45", line.ptr[1]) &&
				 ascii_is_digit(line.ptr[3]);

		found |= reach || (of_missing && str_starts(line, " 404 "));
		if (!reach && of_missing)
			reach = MAX(reach_of("missing page", line),
				    reach_of("missing item", line));
		if (!reach)
			reach = is_status ? 4 : reach_of("filler", line);
		if (!reach)
			return false;
		line = str_from(line, reach);
	}
	return found;
}

bool signs_fill_line(const char *list, struct str folded)
{
	while (folded.len) {
		struct str line = str_cut(&folded, '\n');

		if (line.len <= MAX_NOTICE_BYTES && fills(list, line))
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

bool signs_in_address(const char *list, struct str url)
{
	struct signs signs = signs_of(list);

	for (size_t i = 0; i < signs.len; i++) {
		struct str entry = signs.at[i].text;
		size_t at = str_find(url, entry);

		if (at != NOT_FOUND && !splits_word(url, at) &&
		    !splits_word(url, at + entry.len))
			return true;
	}
	return false;
}
