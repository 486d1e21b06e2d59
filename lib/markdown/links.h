/* Where links, bare URLs and identifiers end, also when they are malformed. */
#ifndef CITE_MARKDOWN_LINKS_H
#define CITE_MARKDOWN_LINKS_H

#include "markdown/traced.h"

/* A pair of brackets, and the "(destination)" that may follow. */
struct link {
	struct span inside, destination;
	size_t end;
	bool has_destination;
};

/* Reads the brackets that open at `at`, with "[" or "\[". */
bool link_read(struct str text, size_t at, struct link *link);

/* Whether `text` starts as an address on the web does. */
bool link_is_address(struct str text);

/* Whether it is a file that the user gave the writer, not to be fetched. */
bool link_is_upload(struct str destination);

/* The length of the bare URL that `text` starts with; 0 for a mere host. */
size_t link_url_length(struct str text);

/* Appends the URL that a destination means, if it leads out of the report. */
void link_add_address(struct buf *out, struct str written);

/* Appends it on one line, with single spaces. Text loses its emphasis too. */
void link_add_unescaped(struct buf *out, struct str written, bool is_text);

/* The length of a leading "doi:…", "arXiv:…" or such, or 0; adds its URL. */
size_t link_identifier(struct str text, struct buf *url);

#endif
