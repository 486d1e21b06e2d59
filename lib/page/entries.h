/*
 * The format of the lists that are embedded from this folder. A line in square
 * brackets is a heading, a line that starts with "#" is a comment, and other
 * lines hold entries, separated by "|".
 */
#ifndef CITE_PAGE_ENTRIES_H
#define CITE_PAGE_ENTRIES_H

#include "core/str.h"

static inline void entries_read(struct str file, void (*add)(struct str heading,
							     struct str entry))
{
	struct str heading = {0};

	while (file.len) {
		struct str line = str_cut(&file, '\n');

		if (str_starts(line, "["))
			heading = str_slice(line, 1, line.len - 1);
		else if (!str_starts(line, "#"))
			while (line.len)
				add(heading, str_trim(str_cut(&line, '|')));
	}
}

#endif
