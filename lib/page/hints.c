#include "page/hints.h"

#include <pthread.h>

#include "core/embed.h"
#include "core/mem.h"
#include "page/entries.h"

EMBED(hints_file, "lib/page/hints.txt")

/* The name describes a state of the element, not what the element is. */
#define HINT_VOID (1U << 31)

static const struct {
	const char *heading;
	unsigned hint;
} headings[] = {
	{"hidden", HINT_HIDDEN},     {"folded", HINT_FOLDED},
	{"chrome", HINT_CHROME},     {"extra", HINT_EXTRA},
	{"consent", HINT_CONSENT},   {"comments", HINT_COMMENTS},
	{"credit", HINT_CREDIT},     {"caption", HINT_CAPTION},
	{"control", HINT_CONTROL},   {"gate", HINT_GATE},
	{"main", HINT_MAIN},	     {"article", HINT_ARTICLE},
	{"body", HINT_BODY},	     {"thread", HINT_THREAD},
	{"abstract", HINT_ABSTRACT}, {"mount", HINT_MOUNT},
	{"void", HINT_VOID},
};

/* How much of a name an entry must cover, from the start of a word. */
enum extent {
	EXTENT_WORDS,
	EXTENT_PREFIX,
	EXTENT_WHOLE_NAME,
	EXTENT_FIRST_WORDS,
	EXTENT_COUNT,
};

/* A trie of letters, whose root is its first node. */
struct letter {
	uint16_t next[26];
	unsigned hints[EXTENT_COUNT];
};

static VEC(struct letter) trie;

static void add_entry(struct str heading, struct str entry)
{
	enum extent extent = str_ends(entry, "*")     ? EXTENT_PREFIX
			     : str_ends(entry, "-")   ? EXTENT_FIRST_WORDS
			     : str_starts(entry, "=") ? EXTENT_WHOLE_NAME
						      : EXTENT_WORDS;
	size_t node = 0;

	for (size_t i = 0; i < entry.len; i++) {
		if (!ascii_is_lower(entry.ptr[i]))
			continue;
		int letter = entry.ptr[i] - 'a';

		if (!trie.at[node].next[letter]) {
			trie.at[node].next[letter] = (uint16_t)trie.len;
			vec_push(&trie, (struct letter){0});
		}
		node = trie.at[node].next[letter];
	}
	for (size_t i = 0; i < COUNT(headings); i++)
		if (str_is(heading, headings[i].heading))
			trie.at[node].hints[extent] |= headings[i].hint;
}

static void build_trie(void)
{
	vec_push(&trie, (struct letter){0});
	entries_read(hints_file(), add_entry);
}

static bool ends_word(struct str name, size_t last)
{
	char next = str_at(name, last + 1);

	return !ascii_is_lower(next) &&
	       !(ascii_is_upper(next) && ascii_is_upper(name.ptr[last]));
}

static unsigned hints_from(struct str name, size_t start)
{
	const struct letter *node = trie.at;
	unsigned hints = 0;

	for (size_t i = start; i < name.len; i++) {
		unsigned letter = ((unsigned char)name.ptr[i] | 0x20U) - 'a';

		if (name.ptr[i] == '-' || name.ptr[i] == '_')
			continue;
		if (letter >= 26 || !node->next[letter])
			break;
		node = trie.at + node->next[letter];
		hints |= node->hints[EXTENT_PREFIX];
		if (!ends_word(name, i))
			continue;
		hints |= node->hints[EXTENT_WORDS];
		if (start == 0)
			hints |= node->hints[i + 1 == name.len
						     ? EXTENT_WHOLE_NAME
						     : EXTENT_FIRST_WORDS];
	}
	return hints;
}

static unsigned hints_of_name(struct str name)
{
	/* Frameworks mark their own element so, as in "__next". */
	unsigned hints =
		str_starts(name, "__") && name.len <= 9 ? HINT_MOUNT : 0;

	for (size_t i = 0; i < name.len && !(hints & HINT_VOID); i++) {
		/* These mark a style rule written as a class. */
		if (name.ptr[i] == ':' || name.ptr[i] == '[')
			return 0;
		if (!ascii_is_alpha(name.ptr[i]))
			continue;
		hints |= hints_from(name, i);
		while (!ends_word(name, i))
			i++;
	}
	return hints & HINT_VOID ? 0 : hints;
}

unsigned hints_of_names(struct str names)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	unsigned hints = 0;

	pthread_once(&once, build_trie);
	while (names.len)
		hints |= hints_of_name(str_trim(str_cut(&names, ' ')));
	return hints;
}
