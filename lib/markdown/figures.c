#include "markdown/figures.h"

#include <utf8proc.h>

#include "text/phrase.h"
#include "text/wordlist.h"

static bool is_amount(struct str text, size_t start, size_t end)
{
	int32_t before = utf8_before(text, start);
	size_t dash = phrase_any_before(text, start, "-–‑/");
	size_t gap = phrase_skip_back(text, start, " ");
	struct str previous = phrase_word_before(text, gap);
	struct str unit = phrase_word_at(text, phrase_skip(text, end, " "));

	if (str_at(text, end) == '%' ||
	    utf8proc_category(before) == UTF8PROC_CATEGORY_SC)
		return true;
	/* "H100", "GPT-4", "x_1", "2020-21" */
	if (ascii_is_alpha(before) || before == '_' || before == '^' ||
	    (dash && ascii_is_alnum(str_at(text, start - dash - 1))))
		return false;
	/* "(2)" and "2)" count off a list. */
	if ((end - start == 1 && str_at(text, end) == ')') ||
	    (phrase_is_year(str_slice(text, start, end))) ||
	    phrase_is_numbered_thing(previous) || phrase_is_month(unit) ||
	    phrase_any_at(unit, 0, "月日") ||
	    wordlist_has("|st|nd|rd|th|d|", phrase_word_at(text, end)))
		return false;
	/* "Windows 11", unless the capital only opens the sentence. */
	return !phrase_is_capitalised(previous) || previous.ptr == text.ptr ||
	       memchr(text.ptr + start, ',', end - start);
}

bool states_figure(struct str sentence)
{
	for (size_t start = 0, end; start < sentence.len; start = end + 1) {
		for (end = start; ascii_is_digit(str_at(sentence, end));) {
			end++;
			end += strchr(".,", str_at(sentence, end)) &&
			       ascii_is_digit(str_at(sentence, end + 1));
		}
		if (end > start && is_amount(sentence, start, end))
			return true;
	}
	return false;
}
