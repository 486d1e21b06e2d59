/* Looking at the words beside a place in the text. */
#ifndef CITE_TEXT_PHRASE_H
#define CITE_TEXT_PHRASE_H

#include "core/utf8.h"
#include "text/script.h"

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"

/*
 * The length of the character that starts, or ends, at `at` if `set` has it.
 * Otherwise 0, as past either end. A set is a string: ".,。".
 */
size_t phrase_any_at(struct str text, size_t at, const char *set);
size_t phrase_any_before(struct str text, size_t at, const char *set);

/* Moves over any of them, forwards or backwards. */
size_t phrase_skip(struct str text, size_t at, const char *set);
size_t phrase_skip_back(struct str text, size_t at, const char *set);

/* Without the `leading` ones at its start and the `trailing` at its end. */
struct str phrase_trim(struct str text, const char *leading,
		       const char *trailing);

/* The first of them from `at` on, or the length of the text. */
size_t phrase_find(struct str text, size_t at, const char *set);

/*
 * The letters and digits that start, or end, at `at`. A character of Chinese
 * or Japanese is a word of its own.
 */
struct str phrase_word_at(struct str text, size_t at);
struct str phrase_word_before(struct str text, size_t at);

/* The value of up to nine digits at `*at`, which is moved past them. */
size_t phrase_number(struct str text, size_t *at);

/* The first word of `rest`, which is moved past it; empty after the last. */
struct str phrase_next_word(struct str *rest);

/* Counts up to `limit`. Two characters of Chinese count as one word. */
size_t phrase_count_words(struct str text, size_t limit);

static inline bool phrase_has_words(struct str text, size_t count)
{
	return phrase_count_words(text, count) == count;
}

bool phrase_is_capitalised(struct str word);

/* Whether it is an article, preposition or the like, which needs a sequel. */
bool phrase_is_function_word(struct str word);

bool phrase_is_month(struct str word);

/* Whether a number after this word names something, as in "Table 2". */
bool phrase_is_numbered_thing(struct str word);

/* From 1900 to 2099, perhaps with a letter: "2024", "2024b". */
bool phrase_is_year(struct str word);

/* The first year in parentheses, or else the first of all, or nothing. */
struct str phrase_year_in(struct str text);

#endif
