/* What kind of thing a response holds. */
#ifndef CITE_PAGE_MEDIA_H
#define CITE_PAGE_MEDIA_H

#include "core/str.h"

enum format {
	FORMAT_BINARY,
	FORMAT_PDF,
	FORMAT_HTML,
	FORMAT_XML,
	FORMAT_JSON,
	FORMAT_CSV,
	FORMAT_MARKDOWN,
	FORMAT_PLAIN,
};

struct media {
	enum format format;
	struct str type; /* static, or borrowed from `content_type` */
};

/* Decides by the leading bytes, then by the Content-Type header's value. */
struct media media_of(struct str content_type, struct str body);

#endif
