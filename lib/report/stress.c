#include "report/stress.h"

/* Bounds the work; to stress more would be to stress nothing. */
#define MAX_WORD_BYTES 512

/* Whether a word or a number, such as 1,470.5, runs on across `at`. */
static bool runs_across(struct str text, size_t at)
{
	char left = str_at(text, at - 1), right = str_at(text, at);

	if (left == '.' || left == ',')
		return ascii_is_digit(right) &&
		       ascii_is_digit(str_at(text, at - 2));
	if (right == '.' || right == ',')
		return ascii_is_digit(left) &&
		       ascii_is_digit(str_at(text, at + 1));
	return (ascii_is_alpha(left) && ascii_is_alpha(right)) ||
	       (ascii_is_digit(left) && ascii_is_digit(right));
}

static size_t longest_at(struct str text, size_t at, struct str words)
{
	size_t longest = 0;

	for (words = str_slice(words, 0, MAX_WORD_BYTES); words.len;) {
		struct str word = str_cut(&words, '\0');
		size_t end = at + word.len;

		if (word.len > longest &&
		    str_equal_nocase(str_slice(text, at, end), word) &&
		    !runs_across(text, end))
			longest = word.len;
	}
	return longest;
}

struct str stress_cut(struct str *rest, struct str words, struct str *word)
{
	struct str text = *rest;
	size_t at = words.len ? 0 : text.len, length = 0;

	while (at < text.len && (runs_across(text, at) ||
				 !(length = longest_at(text, at, words))))
		at++;
	*word = str_slice(text, at, at + length);
	*rest = str_from(text, at + length);
	return str_slice(text, 0, at);
}
