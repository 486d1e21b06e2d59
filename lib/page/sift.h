/*
 * A first pass over HTML, which leaves libxml2 a skeleton of text and bare
 * tags. Nine tenths of a page are scripts, styles, drawings and attributes, so
 * this saves most of the time. It also spares libxml2 what that gets wrong:
 * NULs, scripts, and the elements and character references of HTML 5.
 */
#ifndef CITE_PAGE_SIFT_H
#define CITE_PAGE_SIFT_H

#include "core/buf.h"
#include "page/tags.h"

struct element {
	enum role role;
	unsigned hints;
	uint16_t columns, rows, start; /* as in struct attributes */
};

/* A meta or link element outside noscript, or an article's "time". */
struct meta {
	struct str name, content;
};

/* Every `struct str` is borrowed from the HTML, as it was written there. */
struct sifted {
	struct buf skeleton;
	/* One for each start tag of the skeleton, in order. */
	VEC(struct element) elements;
	size_t end_tags;

	struct str title, base;
	struct str frame; /* the address of the first one */
	VEC(struct meta) metas;
	VEC(struct str) linked_data; /* JSON-LD */
	VEC(struct str) payloads; /* other scripts that are, or assign, JSON */
	struct str last_script;
	bool has_script, has_password;
	bool cut; /* at a limit of size */
};

/* `html` must be valid UTF-8. */
void sift(struct str html, struct sifted *sifted);

/* The content of the first meta of this name, whatever its case; or nothing. */
struct str sifted_meta(const struct sifted *sifted, const char *name);

void sifted_release(struct sifted *sifted);

#endif
