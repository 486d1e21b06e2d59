#include "report/stress.h"

/* Bounds the work; to stress more would be to stress nothing. */
#define MAX_WORDS 32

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

static size_t longest_at(struct str text, size_t at, struct strings words)
{
	size_t longest = 0;

	for (size_t i = 0; i < MIN(words.len, MAX_WORDS); i++) {
		size_t end = at + words.at[i].len;

		if (str_equal_nocase(str_slice(text, at, end), words.at[i]) &&
		    !runs_across(text, end))
			longest = MAX(longest, words.at[i].len);
	}
	return longest;
}

struct str stress_cut(struct str *rest, struct strings words, struct str *word)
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
