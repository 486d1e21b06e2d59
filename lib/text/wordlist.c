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
