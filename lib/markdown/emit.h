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
 * A report that we could not get has an `error`, and an empty extraction.
 * Returns NULL, or the limit that the records would be past.
 */
const char *emit_records(const struct report_identity *identity,
			 const struct extraction *extraction, struct str error);

#endif
