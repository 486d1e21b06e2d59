#include "text/wordlist.h"

bool wordlist_has(const char *list, struct str word)
{
	char entry[64] = "|";

	if (word.len > sizeof(entry) - sizeof("||"))
		return false;
	for (size_t i = 0; i < word.len; i++) {
		if (word.ptr[i] == '|' || !word.ptr[i])
			return false;
		entry[i + 1] = ascii_lower(word.ptr[i]);
	}
	entry[word.len + 1] = '|';
	return strstr(list, entry) != NULL;
}

size_t wordlist_prefix(const char *list, struct str text)
{
	for (; list[1]; list = strchr(list + 1, '|')) {
		size_t length = 0;

		while (list[length + 1] != '|' &&
		       list[length + 1] == ascii_lower(str_at(text, length)))
			length++;
		if (list[length + 1] == '|')
			return length;
	}
	return 0;
}

size_t wordlist_suffix(const char *list, struct str text)
{
	for (struct str rest = str_of(list + 1); rest.len;) {
		struct str entry = str_cut(&rest, '|');

		if (str_equal_nocase(str_from(text, text.len - entry.len),
				     entry))
			return entry.len;
	}
	return 0;
}
