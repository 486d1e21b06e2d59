#ifndef CITE_NET_HEADER_H
#define CITE_NET_HEADER_H

#include "core/str.h"

/* Borrows the last value of a header; `ptr` is NULL where it is missing. */
static inline struct str header_value(struct str lines, const char *name)
{
	struct str value = {0};

	while (lines.len) {
		struct str line = str_cut(&lines, '\n');

		if (str_is_nocase(str_cut(&line, ':'), name))
			value = str_trim(line);
	}
	return value;
}

#endif
