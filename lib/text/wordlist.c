#include "text/wordlist.h"

/* strstr() would spend longer on its tables than this does on the list. */
bool wordlist_has(const char *list, struct str word)
{
	char first = ascii_lower(str_at(word, 0));

	while (first && first != '|' && (list = strchr(list + 1, first))) {
		size_t length = 1;

		while (length < word.len && list[-1] == '|' &&
		       list[length] != '|' &&
		       list[length] == ascii_lower(word.ptr[length]))
			length++;
		if (length == word.len && list[-1] == '|' &&
		    list[length] == '|')
			return true;
	}
	return false;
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
