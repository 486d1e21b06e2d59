/* Answers with status 200 from a site that no longer has the page. */
#include "page/evidence.h"
#include "page/route.h"

#define MIN_PARAGRAPHS_IN_ARTICLE 3

static bool is_domain_name(struct str text)
{
	return str_find(text, STR(" ")) == NOT_FOUND &&
	       str_find(text, STR(".")) != NOT_FOUND;
}

static bool offers_domain(const struct evidence *e)
{
	if (e->view->prose < THIN_BYTES)
		return evidence_in_markup(e, SIGN_PARKING_MARKUP) ||
		       signs_find(SIGN_PARKING, e->titles) ||
		       evidence_says(e, SIGN_PARKING, THIN_BYTES);
	/* A seller's page has a long pitch, under a title that says so. */
	return (is_domain_name(e->view->headline) ||
		signs_find(SIGN_PARKING, e->titles) ||
		signs_fill_line(SIGN_PARKING_TITLE, e->titles)) &&
	       signs_find(SIGN_PARKING, e->opening);
}

bool find_parking(const struct evidence *e)
{
	if (route_led_to(e->response, SIGN_PARKING_ADDRESS))
		return conclude(e, STATE_PARKED,
				"it leads to a seller or parker of domains");
	if (e->response->status >= 400)
		return false;
	if (offers_domain(e))
		return conclude(e, STATE_PARKED,
				"the domain is parked, suspended or for sale");
	if (e->view->bytes < BARE_BYTES &&
	    evidence_is_notice(e, SIGN_PARKING_TITLE))
		return conclude(e, STATE_PARKED,
				"a host's placeholder stands in for the site");
	return false;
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
static bool apologises_for(enum sign subject, struct str folded)
{
	while (folded.len) {
		struct str line =
			str_slice(str_cut(&folded, '\n'), 0, BARE_BYTES);

		if (signs_find(subject, line) &&
		    signs_find(SIGN_MISSING, line) &&
		    signs_find(SIGN_APOLOGY, line))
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

	return apologises_for(SIGN_MISSING_ITEM, e->titles) ||
	       apologises_for(SIGN_MISSING_ITEM, start) ||
	       signs_fill_line(SIGN_MISSING, is_bare ? e->opening : start);
}

static bool says_missing(const struct evidence *e)
{
	const struct view *view = e->view;

	if (view->prose >= TEMPLATE_BYTES)
		return false;
	bool titled = signs_fill_line(SIGN_MISSING, e->titles);

	/* An article about the error has it in its address too. */
	if (reads_as_article(e))
		return titled &&
		       apologises_for(SIGN_MISSING_PAGE, e->opening) &&
		       str_find(route_split(e->response->cited_url).path,
				STR("404")) == NOT_FOUND;
	if (titled)
		return true;
	if (signs_find(SIGN_TOPIC, e->titles) &&
	    (view->prose >= BARE_BYTES ||
	     signs_find(SIGN_MISSING_TITLE, e->titles)))
		return false;
	return signs_find(SIGN_MISSING_TITLE, e->titles) ||
	       signs_fill_line(SIGN_MISSING_TITLE, e->opening) ||
	       apologises_for(SIGN_MISSING_PAGE, e->titles) ||
	       apologises_for(SIGN_MISSING_PAGE, e->text) ||
	       (view->prose < THIN_BYTES && view->bytes < TITLED_BYTES &&
		opens_with_notice(e));
}

/* A wrong canonical address is common, so the title must agree with it. */
static bool is_home_in_disguise(const struct evidence *e)
{
	struct page_response disguised = *e->response;

	disguised.url = e->view->canonical;
	return str_equal(route_split(disguised.url).host,
			 route_split(e->response->url).host) &&
	       route_lost_path(&disguised) &&
	       signs_fill_line(SIGN_HOME, e->titles);
}

bool find_soft_404(const struct evidence *e)
{
	if (says_missing(e))
		return conclude(e, STATE_SOFT_404,
				"the page is a notice that it does not exist");
	if (e->view->prose < TITLED_BYTES &&
	    route_led_to(e->response, SIGN_MISSING_ADDRESS))
		return conclude(e, STATE_SOFT_404,
				"it leads to the site's error page");
	if (route_lost_path(e->response) || is_home_in_disguise(e))
		return conclude(e, STATE_SOFT_404,
				"a home page stands in for the page");
	return false;
}
