#include "markdown/bounds.h"

/* How many quotations and list items the line opens or continues. */
static size_t nesting_of(struct str line)
{
	size_t depth = 0;

	for (size_t at = 0; at < line.len; at++) {
		char c = line.ptr[at];

		if (c == '>' || (strchr("-+*.)", c) &&
				 ascii_is_space(str_at(line, at + 1))))
			depth++;
		else if (!ascii_is_space(c) && !ascii_is_digit(c))
			break;
	}
	return depth;
}

/* The columns of a table's "|---|---|" line; 0 for any other line. */
static size_t columns_of(struct str line)
{
	size_t columns = 0;
	bool piped = false;

	for (size_t at = 0; at < line.len; at++) {
		char c = line.ptr[at];

		if (!strchr("-|:> \t", c))
			return 0;
		piped |= c == '|';
		columns += c == '-' && str_at(line, at + 1) != '-';
	}
	return piped ? columns : 0;
}

const char *bounds_check(struct str markdown)
{
	size_t columns = 0, cells = 0;

	while (markdown.len) {
		struct str line = str_trim(str_cut(&markdown, '\n'));
		size_t declared = columns_of(line);

		if (!declared && nesting_of(line) > REPORT_MAX_NESTING)
			return TOO_DEEP;
		if (declared > REPORT_MAX_COLUMNS)
			return PAST_LIMIT(REPORT_MAX_COLUMNS,
					  "columns in a table");
		if (!line.len)
			columns = 0;
		else if (declared > columns)
			columns = declared;
		cells += columns;
		if (cells > REPORT_MAX_CELLS)
			return PAST_LIMIT(REPORT_MAX_CELLS, "table cells");
	}
	return NULL;
}
