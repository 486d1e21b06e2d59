/* A report's claims and what they cite. See stages.h for how. */
#ifndef CITE_MARKDOWN_EXTRACTION_H
#define CITE_MARKDOWN_EXTRACTION_H

#include "markdown/document.h"

/* Spans of text are of the document's strings, unless they say otherwise. */
struct citation {
	size_t url; /* among `urls`, or NOT_FOUND */
	struct span marker, reference;
	bool closing; /* it ends its sentence */
};

/* One line of a claim's context. Claims share the lines above theirs. */
struct context {
	struct span text;
	size_t above; /* or NOT_FOUND */
};

/* The headers that a table's cell stands under, as strings; else empty. */
struct headers {
	struct span row, column;
};

/* A sentence, cited or not. */
struct claim {
	struct span text;
	struct span source; /* of the report */
	size_t context;	    /* its last line, or NOT_FOUND */
	struct headers cell;
	size_t paragraph;
	struct span citations;	 /* indices; a URL may repeat */
	const char *attribution; /* as the record names it */
	struct span block; /* the citations that it takes, for want of any */
};

/* All zeroes is ready for use. */
struct extraction {
	struct document document;
	struct intern urls;
	VEC(struct citation) citations;
	VEC(struct context) contexts;
	VEC(struct claim) claims; /* in the report's order */
	size_t url_bytes;	  /* of all `citations` */
};

/*
 * Reads `markdown`, which is valid UTF-8 and must outlive the extraction.
 * Returns NULL, or the limit that it is past.
 */
const char *extraction_run(struct extraction *extraction, struct str markdown,
			   bool backward);

void extraction_release(struct extraction *extraction);

#endif
