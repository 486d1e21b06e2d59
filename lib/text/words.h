/* Text as words that can be compared across case, accents and inflection. */
#ifndef CITE_TEXT_WORDS_H
#define CITE_TEXT_WORDS_H

#include "core/mem.h"
#include "text/script.h"

enum word_flag {
	WORD_FUNCTION = 1 << 0, /* "the", "of": carries no topic */
	WORD_NEGATION = 1 << 1,
	WORD_NUMBER = 1 << 2, /* in digits or spelled out */
	WORD_CAPITAL = 1 << 3,
	WORD_ACRONYM = 1 << 4, /* has a capital after its first letter */
	/* Scripts without spaces give each pair of adjacent characters. */
	WORD_IDEOGRAPHS = 1 << 5,
	WORD_AFTER_PAUSE = 1 << 6, /* a comma, a bracket or the like precedes */
	WORD_HEDGE =
		1 << 7, /* "may", "plans": what follows is not stated as fact */
};

struct word {
	uint64_t key; /* equal for forms of one word; never 0 */
	uint32_t start;
	uint16_t length;
	uint16_t flags;
};

struct words {
	struct word *at;
	size_t len, cap;
};

/* Appends the words of `text` from byte `from` on. */
void words_split(struct str text, size_t from, struct words *out);

/* The key of the first word of `text`, or 0. */
uint64_t word_key(struct str text);

static inline struct str word_text(struct str text, const struct word *word)
{
	return str_slice(text, word->start, (size_t)word->start + word->length);
}

static inline bool word_is_content(const struct word *word)
{
	return !(word->flags & WORD_FUNCTION);
}

/* How many words of `text` are neither function words nor numbers. */
size_t words_count_topical(struct str text);

/* The index of the first word with this key, or NOT_FOUND. */
size_t words_find(const struct words *words, uint64_t key);

#endif
