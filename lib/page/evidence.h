/* What the finders of walls share. */
#ifndef CITE_PAGE_EVIDENCE_H
#define CITE_PAGE_EVIDENCE_H

#include "page/signs.h"
#include "page/walls.h"

/*
 * With THIN_BYTES, these grade a page by its running text. The weaker a sign,
 * the less text a page may have for the sign to count.
 */
#define LABEL_BYTES 40
#define SENTENCE_BYTES 125
#define BARE_BYTES 250
#define TITLED_BYTES 1500
#define TEMPLATE_BYTES 8000

struct evidence {
	const struct page_response *response;
	const struct view *view;

	/* Folded. `titles` has a line for each part of title and headline. */
	struct str titles, text, opening, aside;
	struct buf storage;
};

/* Fills in the folded parts. The caller releases `storage`. */
void evidence_fold(struct evidence *e);

/* Whether a part of a short page's title is one of these phrases. */
bool evidence_titled(const struct evidence *e, const char *list);

/* Whether a page of under `max_prose` bytes has one of these phrases. */
bool evidence_says(const struct evidence *e, const char *list,
		   size_t max_prose);

/* Whether the page is one of these phrases and little more. */
bool evidence_is_notice(const struct evidence *e, const char *list);

/* As signs_find(), in the page's HTML. */
const char *evidence_in_markup(const struct evidence *e, const char *list);

/* What a page may be, in barriers.c: */
bool asks_consent(const struct evidence *e);
bool asks_login(const struct evidence *e);
bool script_leads_to_login(const struct evidence *e);

/* The vendor, "" for an unknown one, or NULL where there is no challenge. */
const char *challenger(const struct evidence *e);

/* In absence.c: */
bool offers_domain(const struct evidence *e);
bool is_placeholder(const struct evidence *e);
bool says_missing(const struct evidence *e);
bool is_home_instead(const struct evidence *e);

#endif
