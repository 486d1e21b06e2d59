/* A report's lists of sources, and where its markers lead. */
#ifndef CITE_MARKDOWN_SOURCES_H
#define CITE_MARKDOWN_SOURCES_H

#include "core/intern.h"
#include "text/span.h"

struct document;

/* Spans of the document's strings. Either may be empty. */
struct source {
	struct span url, text;
};

struct sources {
	VEC(struct source) all;
	/* Each gives an index of `all`. */
	struct map by_list_and_label, by_label, by_page, by_author;
	size_t list_count;
	size_t agreements, conflicts; /* between lists, about a label */
	bool numbered;		      /* some entry with a URL has a label */
	bool dated;		      /* entries say when they were accessed */
	struct buf key, page;
};

/* Gives the label its meaning everywhere. For a side file, so called first. */
void sources_supply(struct document *document, struct str label, struct str url,
		    struct str title);

/* Adds an entry of the list that is being read. `labels` may be empty. */
void sources_add(struct document *document, struct source source,
		 struct str labels);

/*
 * These return NULL where there is none. A marker means the entry of the next
 * list, or of any other as long as the lists do not number their own.
 */
const struct source *sources_by_label(struct sources *sources, size_t list,
				      struct str label);
const struct source *sources_by_url(struct sources *sources, struct str url);

/* Whether two of the document's URLs mean one page. */
bool sources_agree(struct document *document, struct span a, struct span b);

void sources_release(struct sources *sources);

#endif
