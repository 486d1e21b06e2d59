#include "page/walls.h"

#include <stdio.h>

#include "page/evidence.h"
#include "page/route.h"

/* It fits a page with under `max_prose` bytes that shows any of its signs. */
struct wall {
	enum link_state state;
	int status; /* or its first digit; 0 where the rest decide */
	const char *cause;
	bool (*test)(const struct evidence *e);
	/* Lists: of where redirects led, all that it says, or what it has. */
	const char *led_to, *notice, *words;
	size_t max_prose; /* 0 for any */
};

static bool is_refused(const struct evidence *e)
{
	return e->response->status >= 400;
}

static bool has_expired(const struct evidence *e)
{
	return e->response->status / 100 == 4 &&
	       signs_in_address("expiring address", e->response->url);
}

static bool is_scrapers_error(const struct evidence *e)
{
	return !e->response->status && e->view->bytes < THIN_BYTES &&
	       signs_find("scraper", str_slice(e->opening, 0, LABEL_BYTES));
}

static bool awaits_scripts(const struct evidence *e)
{
	const struct view *view = e->view;

	if (evidence_says(e, "script", BARE_BYTES) ||
	    (!view->bytes && signs_find("script", e->aside)) ||
	    (view->bytes < SENTENCE_BYTES &&
	     signs_fill_line("waiting", e->text)))
		return true;
	if (!view->has_script || view->prose >= THIN_BYTES)
		return false;
	return !view->bytes ||
	       (view->bytes < LABEL_BYTES &&
		view->markup.len > TEMPLATE_BYTES) ||
	       (view->bytes < BARE_BYTES && view->has_empty_mount) ||
	       signs_find("script", str_slice(e->text, 0, SENTENCE_BYTES));
}

static bool stays_empty(const struct evidence *e)
{
	return e->response->rendered && awaits_scripts(e);
}

/* After a challenge, in the order in which one explanation outranks another. */
static const struct wall walls[] = {
	{STATE_PARKED, 0, "it leads to a seller or parker of domains",
	 .led_to = "parking address"},
	{STATE_PARKED, 0, "the domain is parked, suspended or for sale",
	 offers_domain},
	{STATE_PARKED, 0, "a host's placeholder stands in for the site",
	 is_placeholder},

	{STATE_UNCONFIRMED, 0, "the redirecting link has expired", has_expired},
	{STATE_LOGIN, 401, "the server asks for credentials"},
	{STATE_PAYWALL, 402, "the server asks for payment"},
	{STATE_NOT_FOUND, 404, "the server has no such page"},
	{STATE_NO_NETWORK, 407, "our proxy asks for credentials"},
	{STATE_TIMEOUT, 408, "the server gave up waiting"},
	{STATE_NOT_FOUND, 410, "the server says that the page is gone"},
	{STATE_RATE_LIMITED, 429, "the server asks for fewer requests"},
	{STATE_FORBIDDEN, 451, "it is withheld for legal reasons"},
	{STATE_NO_NETWORK, 511, "our network asks us to sign in"},
	{STATE_SERVER_ERROR, 3, "a redirect names no target"},
	{STATE_SERVER_ERROR, 5, "the server failed"},
	{STATE_FORBIDDEN, 0, "the server refuses us the page", is_refused},

	{STATE_CONSENT, 0, "a consent form stands before the page",
	 asks_consent, .led_to = "consent address",
	 .max_prose = TEMPLATE_BYTES},
	{STATE_LOGIN, 0, "it leads to a sign-in page", script_leads_to_login,
	 .led_to = "login address", .max_prose = TITLED_BYTES},
	{STATE_LOGIN, 0, "a sign-in form stands before the page", asks_login,
	 .max_prose = TITLED_BYTES},
	{STATE_SOFT_404, 0, "the page is a notice that it does not exist",
	 says_missing, .max_prose = TEMPLATE_BYTES},
	{STATE_SOFT_404, 0, "it leads to the site's error page",
	 .led_to = "missing address", .max_prose = TITLED_BYTES},
	{STATE_SOFT_404, 0, "a home page stands in for the page",
	 is_home_instead},
	{STATE_FORBIDDEN, 0, "the page is a notice of refusal",
	 .notice = "denial", .words = "refusal"},
	{STATE_RATE_LIMITED, 0, "the page asks for fewer requests",
	 .notice = "throttle"},
	{STATE_SERVER_ERROR, 0, "the page is a notice of a failure",
	 .notice = "failure", .words = "outage"},
	{STATE_UNCONFIRMED, 0, "the supplied text is a scraper's error",
	 is_scrapers_error},
	{STATE_UNCONFIRMED, 0, "the page stays empty after its scripts ran",
	 stays_empty},
	{STATE_NEEDS_JS, 0, "the page is an empty frame that scripts fill",
	 awaits_scripts},
};

static bool fits(const struct wall *wall, const struct evidence *e)
{
	int status = e->response->status;

	if (wall->status)
		return wall->status == status || wall->status == status / 100;
	if (wall->max_prose && e->view->prose >= wall->max_prose)
		return false;
	return (wall->test && wall->test(e)) ||
	       (wall->led_to && route_led_to(e->response, wall->led_to)) ||
	       (wall->notice && evidence_is_notice(e, wall->notice)) ||
	       (wall->words && evidence_says(e, wall->words, BARE_BYTES));
}

bool walls_find(const struct page_response *response, const struct view *view,
		struct page *page)
{
	struct evidence evidence = {response, view};
	char status[32] = "";

	if (response->status >= 300)
		snprintf(status, sizeof(status), " (status %d)",
			 response->status);
	evidence_fold(&evidence);
	const char *vendor = challenger(&evidence);

	if (vendor)
		page_set_state(
			page, STATE_BOT_WALL,
			"a check for robots%s%s stands before the page%s",
			*vendor ? " by " : "", vendor, status);
	for (size_t i = 0; i < COUNT(walls) && page->state == STATE_OK; i++)
		if (fits(&walls[i], &evidence))
			page_set_state(page, walls[i].state, "%s%s",
				       walls[i].cause, status);
	buf_release(&evidence.storage);
	return page->state != STATE_OK;
}
