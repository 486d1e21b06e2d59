/* The scanner's rules for square brackets: markers, links and images. */
#ifndef CITE_MARKDOWN_BRACKETS_H
#define CITE_MARKDOWN_BRACKETS_H

#include "markdown/links.h"
#include "markdown/scanner.h"

/* To be called first: "[label]" is a link only where a line defines it. */
void brackets_find_definitions(struct scanner *scanner);

/* The rule for a "[" or "\[" at `at`. */
size_t brackets_read(struct scanner *scanner, size_t at);

/* The rule for a link that starts at `at`, if it cites anything. */
size_t brackets_add_link(struct scanner *scanner, size_t at,
			 const struct link *link);

#endif
