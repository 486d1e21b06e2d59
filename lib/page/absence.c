/* Answers with status 200 from a site that no longer has the page. */
#include "page/evidence.h"
#include "page/route.h"

#define MIN_PARAGRAPHS_IN_ARTICLE 3

static bool is_domain_name(struct str text)
{
	return str_find(text, STR(" ")) == NOT_FOUND &&
	       str_find(text, STR(".")) != NOT_FOUND;
}

bool offers_domain(const struct evidence *e)
{
	if (e->response->status >= 400)
		return false;
	if (e->view->prose < THIN_BYTES)
		return evidence_in_markup(e, "parking markup") ||
		       signs_find("parking", e->titles) ||
		       evidence_says(e, "parking", THIN_BYTES);
	/* A seller's page has a long pitch, under a title that says so. */
	return (is_domain_name(e->view->headline) ||
		signs_find("parking", e->titles) ||
		signs_fill_line("parking title", e->titles)) &&
	       signs_find("parking", e->opening);
}

bool is_placeholder(const struct evidence *e)
{
	return e->response->status < 400 && e->view->bytes < BARE_BYTES &&
	       evidence_is_notice(e, "parking title");
}

static bool reads_as_article(const struct evidence *e)
{
	size_t paragraphs = 0;

	for (struct str rest = e->text; rest.len;)
		paragraphs += str_cut(&rest, '\n').len > SENTENCE_BYTES;
	return e->view->prose >= TITLED_BYTES ||
	       (e->view->prose >= THIN_BYTES &&
		paragraphs >= MIN_PARAGRAPHS_IN_ARTICLE);
}

/* "This page was removed" is a notice, and "a video was removed" is news. */
static bool apologises_for(const char *subject, struct str folded,
			   size_t max_line)
{
	while (folded.len) {
		struct str whole = str_cut(&folded, '\n');
		struct str line = str_slice(whole, 0, BARE_BYTES);

		if (whole.len <= max_line && signs_find(subject, line) &&
		    signs_find("missing", line) && signs_find("apology", line))
			return true;
	}
	return false;
}

/* Further down a page, a notice may speak of something embedded in it. */
static bool opens_with_notice(const struct evidence *e)
{
	bool is_bare = e->view->prose < BARE_BYTES;
	struct str start =
		str_slice(e->text, 0, is_bare ? SIZE_MAX : SENTENCE_BYTES);

	return apologises_for("missing item", e->titles, SIZE_MAX) ||
	       apologises_for("missing item", start, SIZE_MAX) ||
	       signs_fill_line("missing", is_bare ? e->opening : start);
}

bool says_missing(const struct evidence *e)
{
	const struct view *view = e->view;
	bool titled = signs_fill_line("missing", e->titles);

	/* An article about the error has it in its address too. */
	if (view->prose >= BARE_BYTES && titled &&
	    signs_in_address("missing address",
			     route_split(e->response->cited_url).path))
		return false;
	if (reads_as_article(e))
		return titled && apologises_for("missing page", e->opening,
						SENTENCE_BYTES);
	if (titled)
		return true;
	if (signs_find("topic", e->titles) &&
	    (view->prose >= BARE_BYTES ||
	     signs_find("missing title", e->titles)))
		return false;
	return signs_find("missing title", e->titles) ||
	       signs_fill_line("missing title", e->opening) ||
	       apologises_for("missing page", e->titles, SIZE_MAX) ||
	       apologises_for("missing page", e->text, SIZE_MAX) ||
	       (view->prose < THIN_BYTES && view->bytes < TITLED_BYTES &&
		opens_with_notice(e));
}

bool is_home_instead(const struct evidence *e)
{
	struct page_response disguised = *e->response;

	if (route_lost_path(e->response))
		return true;
	/* A wrong canonical address is common, so the title must agree. */
	disguised.url = e->view->canonical;
	return str_equal(route_split(disguised.url).host,
			 route_split(e->response->url).host) &&
	       route_lost_path(&disguised) &&
	       signs_fill_line("home", e->titles);
}
