/* Writing a report's `pair` and `report` records; see cite-records(5). */
#ifndef CITE_MARKDOWN_EMIT_H
#define CITE_MARKDOWN_EMIT_H

#include "markdown/extraction.h"

struct report_identity {
	struct str name;
	struct str meta;  /* a JSON object */
	struct str usage; /* JSON, or nothing */
	/* The url_page_key() of each page that its writer saw, or NULL. */
	const struct intern *seen;
};

/*
 * Writes them to standard output, and says so if the report has lost its URLs.
 * Returns NULL, or the limit that they would be past.
 */
const char *emit_extraction(const struct report_identity *identity,
			    const struct extraction *extraction);

/* Writes the record of a report that we could not get. */
void emit_failure(const struct report_identity *identity, struct str error);

#endif
