#include "markdown/bounds.h"

#include "core/mem.h"

/* At each "|---|" line cmark tries all of the block above it as a header. */
#define REREAD_BYTES_PER_CELL 200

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

static size_t count_any(struct str text, const char *set)
{
	size_t count = 0;

	for (; *set; set++)
		for (struct str rest = text; str_cut(&rest, *set), rest.len;)
			count++;
	return count;
}

/* Lines with no blank one between. */
struct block {
	size_t bytes;
	size_t columns; /* declared, or 0 while it has no table */
	size_t widest;	/* the most pipes in a line */
};

const char *bounds_check(struct str markdown)
{
	struct block block = {0};
	size_t cells = 0;

	if (markdown.len > REPORT_MAX_SIGNS &&
	    count_any(markdown, "\n[]<>&*_`!\\") > REPORT_MAX_SIGNS)
		return PAST_LIMIT(REPORT_MAX_SIGNS, "lines and Markdown signs");
	while (markdown.len) {
		struct str line = str_trim(str_cut(&markdown, '\n'));
		size_t declared = columns_of(line);

		if (!declared && nesting_of(line) > REPORT_MAX_NESTING)
			return TOO_DEEP;
		if (!line.len)
			block = (struct block){0};
		block.bytes += line.len;
		block.columns = MAX(block.columns, declared);
		block.widest = MAX(block.widest, count_any(line, "|"));
		if (block.columns &&
		    MAX(block.columns, block.widest) > REPORT_MAX_COLUMNS)
			return PAST_LIMIT(REPORT_MAX_COLUMNS,
					  "columns in a table");
		cells += block.columns +
			 (declared ? block.bytes / REREAD_BYTES_PER_CELL : 0);
		if (cells > REPORT_MAX_CELLS)
			return PAST_LIMIT(REPORT_MAX_CELLS, "table cells");
	}
	return NULL;
}
