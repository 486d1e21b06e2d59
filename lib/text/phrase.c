#include "text/phrase.h"

#include <utf8proc.h>

#include "text/wordlist.h"

/* Looking back stops here, so that no text makes it quadratic. */
#define MAX_WORD_BYTES 48

static const char function_words[] =
	"|a|an|the|of|in|on|at|to|by|for|from|with|via|per|as|and|or|nor|but|is"
	"|are|was|were|be|been|has|have|had|like|than|into|under|over|about"
	"|between|through|within|including|include|includes|its|their|this|that"
	"|these|our|your|see|use|using|uses|visit|called|named|vs|versus|up|do"
	"|根据|据|在|的|和|与|及|如|是|为|见|于|从|由|了|用|";

static const char numbered_things[] =
	"|table|figure|fig|step|stage|phase|tier|level|layer|section|chapter"
	"|part|page|line|item|option|type|class|grade|group|version|article|act"
	"|rule|case|example|appendix|equation|scope|series|round|number|no|day"
	"|week|year|age|aged|index|rank|size|scenario|category|generation|gen"
	"|question|task|title|volume|vol|issue|top|第|图|表|";

static const char months[] =
	"|january|february|march|april|may|june|july|august|september|october"
	"|november|december|";

size_t phrase_any_at(struct str text, size_t at, const char *set)
{
	char first = str_at(text, at);

	if (!first || utf8_is_continuation(first))
		return 0;
	for (; (set = strchr(set, first)); set++)
		for (size_t i = 0; set[i] == str_at(text, at + i);)
			if (!utf8_is_continuation(set[++i]))
				return i;
	return 0;
}

size_t phrase_any_before(struct str text, size_t at, const char *set)
{
	while (utf8_is_continuation(str_at(text, --at)))
		;
	return phrase_any_at(text, at, set);
}

size_t phrase_skip(struct str text, size_t at, const char *set)
{
	for (size_t length; (length = phrase_any_at(text, at, set));)
		at += length;
	return at;
}

size_t phrase_skip_back(struct str text, size_t at, const char *set)
{
	for (size_t length; (length = phrase_any_before(text, at, set));)
		at -= length;
	return at;
}

struct str phrase_trim(struct str text, const char *leading,
		       const char *trailing)
{
	return str_slice(text, phrase_skip(text, 0, leading),
			 phrase_skip_back(text, text.len, trailing));
}

size_t phrase_find(struct str text, size_t at, const char *set)
{
	bool has_byte[256] = {0};

	for (const char *byte = set; *byte; byte++)
		has_byte[(unsigned char)*byte] = !utf8_is_continuation(*byte);
	while (at < text.len && !(has_byte[(unsigned char)text.ptr[at]] &&
				  phrase_any_at(text, at, set)))
		at++;
	return at;
}

static bool is_letter(int32_t c)
{
	if (c < 0x80)
		return ascii_is_alnum(c);

	utf8proc_category_t category = utf8proc_category(c);

	return category >= UTF8PROC_CATEGORY_LU &&
	       category <= UTF8PROC_CATEGORY_ND;
}

struct str phrase_word_at(struct str text, size_t at)
{
	size_t end = at;

	for (size_t next = at; next < text.len; end = next) {
		int32_t c = utf8_next(text, &next);

		if (!is_letter(c))
			break;
		if (script_is_unspaced(c))
			return str_slice(text, at, end == at ? next : end);
	}
	return str_slice(text, at, end);
}

struct str phrase_word_before(struct str text, size_t at)
{
	size_t start = at;

	for (size_t next = at; next && at - next < MAX_WORD_BYTES;
	     start = next) {
		int32_t c = utf8_previous(text, &next);

		if (!is_letter(c))
			break;
		if (script_is_unspaced(c))
			return str_slice(text, start == at ? next : start, at);
	}
	return str_slice(text, start, at);
}

size_t phrase_number(struct str text, size_t *at)
{
	size_t number = 0;

	for (size_t end = *at + 9;
	     *at < end && ascii_is_digit(str_at(text, *at)); ++*at)
		number = number * 10 + (size_t)(text.ptr[*at] - '0');
	return number;
}

struct str phrase_next_word(struct str *rest)
{
	for (size_t at = 0; at < rest->len; utf8_next(*rest, &at)) {
		struct str word = phrase_word_at(*rest, at);

		if (word.len) {
			*rest = str_from(*rest, at + word.len);
			return word;
		}
	}
	*rest = str_from(*rest, rest->len);
	return *rest;
}

size_t phrase_count_words(struct str text, size_t limit)
{
	size_t halves = 0;

	for (struct str word;
	     halves < 2 * limit && (word = phrase_next_word(&text)).len;)
		halves += script_is_unspaced(utf8_at(word, 0)) ? 1 : 2;
	return MIN((halves + 1) / 2, limit);
}

bool phrase_is_capitalised(struct str word)
{
	return utf8proc_isupper(utf8_at(word, 0));
}

bool phrase_is_function_word(struct str word)
{
	return wordlist_has(function_words, word);
}

bool phrase_is_month(struct str word)
{
	return wordlist_has(months, word);
}

bool phrase_is_numbered_thing(struct str word)
{
	return wordlist_has(numbered_things, word) || phrase_is_month(word) ||
	       (str_ends(word, "s") &&
		wordlist_has(numbered_things,
			     str_slice(word, 0, word.len - 1)));
}

bool phrase_is_year(struct str word)
{
	return (str_starts(word, "19") || str_starts(word, "20")) &&
	       ascii_is_digit(str_at(word, 2)) &&
	       ascii_is_digit(str_at(word, 3)) &&
	       (word.len == 4 ||
		(word.len == 5 && ascii_is_lower(word.ptr[4])));
}

struct str phrase_year_in(struct str text)
{
	struct str first = {0};

	for (size_t at = 0; (at = phrase_find(text, at, "12")) < text.len;
	     at++) {
		if (ascii_is_alnum(str_at(text, at - 1)))
			continue;

		struct str word = phrase_word_at(text, at);

		if (!phrase_is_year(word))
			continue;
		if (str_at(text, at - 1) == '(')
			return word;
		first = first.len ? first : word;
	}
	return first;
}
