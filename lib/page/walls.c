#include "page/walls.h"

#include "core/utf8.h"
#include "page/media.h"
#include "page/route.h"

/* Bytes of running text past which a sign of that strength proves nothing. */
#define BARE_BYTES 250
#define TITLED_BYTES 1500
#define TEMPLATE_BYTES 8000

#define MAX_LABEL_BYTES 40
#define MAX_NOTICE_LINE 250
#define MAX_TITLE_CHARS 200

struct evidence {
	const struct page_response *response;
	const struct view *view;
	struct page *page;

	/* Folded. `titles` has a line for each part of the title and headline.
	 */
	struct str titles, text, opening, aside;
};

static bool conclude(const struct evidence *e, enum link_state state,
		     const char *cause)
{
	int status = e->response->status;

	e->page->state = state;
	e->page->detail = status >= 300
				  ? xasprintf("%s (status %d)", cause, status)
				  : xasprintf("%s", cause);
	return true;
}

static bool is_titled(const struct evidence *e, enum sign sign)
{
	return e->view->prose < TITLED_BYTES &&
	       signs_fill_line(sign, e->titles);
}

/* Whether the page is little more than a sentence with one of these phrases. */
static bool says(const struct evidence *e, enum sign sign, size_t max_prose)
{
	return e->view->prose < max_prose && e->view->bytes < 3 * max_prose &&
	       (signs_find(sign, e->text) || signs_find(sign, e->titles));
}

static bool is_notice(const struct evidence *e, enum sign sign)
{
	return (e->view->prose < THIN_BYTES && is_titled(e, sign)) ||
	       (e->view->bytes < BARE_BYTES && signs_fill_line(sign, e->text));
}

static const char *challenger_by_header(const struct evidence *e)
{
	static const struct {
		const char *header, *vendor;
		bool on_content_too;
	} challenges[] = {
		{"cf-mitigated", "Cloudflare"},
		{"x-amzn-waf-action", "AWS WAF"},
		{"x-vercel-mitigated", "Vercel"},
		{"sg-captcha", "SiteGround"},
		{"x-kpsdk-ct", "Kasada", true},
		{"x-datadome", "DataDome", true},
	};
	int status = e->response->status;

	for (size_t i = 0; i < COUNT(challenges); i++)
		if (header_value(e->response->headers,
				 str_of(challenges[i].header))
			    .len &&
		    (!challenges[i].on_content_too || status == 403 ||
		     status == 429))
			return challenges[i].vendor;
	return NULL;
}

/* One phrase may be a form's widget, or an article's subject. */
static bool words_challenge(const struct evidence *e)
{
	const struct view *view = e->view;
	bool refused = e->response->status >= 400;
	bool titled = is_titled(e, SIGN_CHALLENGE_TITLE);

	if (view->prose >= TITLED_BYTES)
		return false;
	if (!view->bytes && (e->response->status == 202 ||
			     signs_find(SIGN_CHALLENGE, e->aside)))
		return true;
	if (titled && (refused || view->prose < BARE_BYTES))
		return true;
	/* A firewall's refusal gives a number to quote; a plain one does not.
	 */
	if (signs_find(SIGN_DENIAL, e->titles) &&
	    says(e, SIGN_INCIDENT, THIN_BYTES))
		return true;
	return says(e, SIGN_CHALLENGE,
		    refused || titled ? TITLED_BYTES : BARE_BYTES) ||
	       (view->prose < THIN_BYTES &&
		signs_count(SIGN_CHALLENGE, e->opening) > 1) ||
	       route_led_to(e->response, SIGN_CHALLENGE_ADDRESS);
}

/* The vendor, "" for an unknown one, or NULL where there is no challenge. */
static const char *challenger(const struct evidence *e)
{
	const struct view *view = e->view;
	int status = e->response->status;
	bool refused = status >= 400;
	const char *vendor = challenger_by_header(e);

	if (vendor || status == 404 || status == 410)
		return vendor;
	if (view->bytes < (refused ? TITLED_BYTES : BARE_BYTES) ||
	    says(e, SIGN_CHALLENGE, TITLED_BYTES))
		vendor = signs_find(SIGN_CHALLENGE_MARKUP, view->markup);
	if (vendor)
		return vendor;
	return words_challenge(e) ? "" : NULL;
}

static bool find_challenge(const struct evidence *e)
{
	const char *vendor = challenger(e);

	if (!vendor)
		return false;
	char *cause = xasprintf("a check for robots%s%s stands before the page",
				*vendor ? " by " : "", vendor);

	conclude(e, STATE_BOT_WALL, cause);
	free(cause);
	return true;
}

static bool find_parking(const struct evidence *e)
{
	const struct view *view = e->view;

	if (route_led_to(e->response, SIGN_PARKING_ADDRESS))
		return conclude(e, STATE_PARKED,
				"it leads to a seller or parker of domains");
	if (e->response->status >= 400)
		return false;
	if ((view->prose < THIN_BYTES &&
	     signs_find(SIGN_PARKING_MARKUP, view->markup)) ||
	    says(e, SIGN_PARKING, THIN_BYTES) ||
	    (view->prose < TEMPLATE_BYTES &&
	     signs_find(SIGN_PARKING, e->opening) &&
	     (signs_find(SIGN_PARKING, e->titles) ||
	      signs_fill_line(SIGN_PARKING_TITLE, e->titles))))
		return conclude(e, STATE_PARKED,
				"the domain is parked, suspended or for sale");
	if (view->bytes < BARE_BYTES && is_notice(e, SIGN_PARKING_TITLE))
		return conclude(e, STATE_PARKED,
				"a host's placeholder stands in for the site");
	return false;
}

static bool find_status(const struct evidence *e)
{
	static const struct {
		int status;
		enum link_state state;
		const char *cause;
	} statuses[] = {
		{401, STATE_LOGIN, "the server asks for credentials"},
		{402, STATE_PAYWALL, "the server asks for payment"},
		{404, STATE_NOT_FOUND, "the server has no such page"},
		{407, STATE_NO_NETWORK, "our proxy asks for credentials"},
		{408, STATE_TIMEOUT, "the server gave up waiting"},
		{410, STATE_NOT_FOUND, "the server says that the page is gone"},
		{429, STATE_RATE_LIMITED, "the server asks for fewer requests"},
		{451, STATE_FORBIDDEN, "it is withheld for legal reasons"},
		{511, STATE_NO_NETWORK, "our network asks us to sign in"},
	};
	int status = e->response->status;

	if (status < 300)
		return false;
	if (status / 100 == 4 &&
	    signs_in_address(SIGN_EXPIRING_ADDRESS, e->response->url))
		return conclude(e, STATE_UNCONFIRMED,
				"the redirecting link has expired");
	for (size_t i = 0; i < COUNT(statuses); i++)
		if (statuses[i].status == status)
			return conclude(e, statuses[i].state,
					statuses[i].cause);
	if (status < 400)
		return conclude(e, STATE_SERVER_ERROR,
				"a redirect names no target");
	if (status / 100 == 5)
		return conclude(e, STATE_SERVER_ERROR, "the server failed");
	return conclude(e, STATE_FORBIDDEN, "the server refuses us the page");
}

/* As opposed to content under a banner. */
static bool is_about_tracking(struct str folded)
{
	size_t about = 0, other = 0;

	while (folded.len) {
		struct str line = str_cut(&folded, '\n');

		if (signs_find(SIGN_TRACKING, line))
			about += line.len;
		else if (line.len > MAX_LABEL_BYTES)
			other += line.len;
	}
	return about > 4 * other;
}

static bool find_consent(const struct evidence *e)
{
	const struct view *view = e->view;

	if (view->prose >= TEMPLATE_BYTES)
		return false;
	bool asks = view->prose < 2 * TITLED_BYTES &&
		    signs_find(SIGN_TRACKING, e->opening) &&
		    (signs_find(SIGN_CONSENT_TITLE, e->titles) ||
		     (view->prose < TITLED_BYTES &&
		      signs_find(SIGN_CONSENT, e->opening) &&
		      is_about_tracking(e->opening)));

	if (asks || route_led_to(e->response, SIGN_CONSENT_ADDRESS) ||
	    (view->has_consent_dialog && !view->bytes &&
	     (!view->has_empty_mount || e->response->rendered)))
		return conclude(e, STATE_CONSENT,
				"a consent form stands before the page");
	return false;
}

static bool find_login(const struct evidence *e)
{
	const struct view *view = e->view;

	if (view->prose >= TITLED_BYTES)
		return false;
	if (route_led_to(e->response, SIGN_LOGIN_ADDRESS) ||
	    (!view->bytes && view->markup.len < TEMPLATE_BYTES &&
	     str_find(view->script, STR("location")) != NOT_FOUND &&
	     signs_in_address(SIGN_LOGIN_ADDRESS, view->script)))
		return conclude(e, STATE_LOGIN, "it leads to a sign-in page");
	bool asks = signs_fill_line(SIGN_CREDENTIAL, e->opening);
	bool has_form = asks || view->has_password;

	if (says(e, SIGN_LOGIN, has_form ? TITLED_BYTES : BARE_BYTES) ||
	    (view->prose < BARE_BYTES && is_titled(e, SIGN_LOGIN_TITLE)) ||
	    (has_form && signs_find(SIGN_LOGIN_TITLE, e->titles)) ||
	    (view->has_password && view->prose < BARE_BYTES / 2 &&
	     (asks || !view->has_script ||
	      signs_find(SIGN_LOGIN_TITLE, e->opening))))
		return conclude(e, STATE_LOGIN,
				"a sign-in form stands before the page");
	return false;
}

/* "This page was removed" is a notice, and "a video was removed" is news. */
static bool line_says_missing(struct str folded)
{
	while (folded.len) {
		struct str line = str_cut(&folded, '\n');

		if (line.len <= MAX_NOTICE_LINE &&
		    signs_find(SIGN_MISSING, line) &&
		    signs_find(SIGN_MISSING_SUBJECT, line) &&
		    signs_find(SIGN_APOLOGY, line))
			return true;
	}
	return false;
}

static bool says_missing(const struct evidence *e)
{
	const struct view *view = e->view;
	/* An article about the error has it in its address too. */
	bool is_topic = str_find(route_split(e->response->cited_url).path,
				 STR("404")) != NOT_FOUND;

	if (view->prose >= (is_topic ? THIN_BYTES : TEMPLATE_BYTES))
		return false;
	if (signs_fill_line(SIGN_MISSING, e->titles))
		return view->prose < TITLED_BYTES ||
		       line_says_missing(e->opening);
	if (view->prose >= THIN_BYTES || view->bytes >= TITLED_BYTES)
		return false;
	/* Further down, it may speak of something embedded in the page. */
	struct str start =
		str_slice(e->text, 0,
			  view->prose < BARE_BYTES ? SIZE_MAX : BARE_BYTES / 2);

	return line_says_missing(e->titles) || line_says_missing(start) ||
	       signs_fill_line(SIGN_MISSING,
			       view->prose < BARE_BYTES ? e->opening : start);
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

static bool find_soft_404(const struct evidence *e)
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

static bool find_error(const struct evidence *e)
{
	if (is_notice(e, SIGN_DENIAL) || says(e, SIGN_REFUSAL, BARE_BYTES))
		return conclude(e, STATE_FORBIDDEN,
				"the page is a notice of refusal");
	if (is_notice(e, SIGN_THROTTLE))
		return conclude(e, STATE_RATE_LIMITED,
				"the page asks for fewer requests");
	if (is_notice(e, SIGN_FAILURE) || says(e, SIGN_OUTAGE, BARE_BYTES))
		return conclude(e, STATE_SERVER_ERROR,
				"the page is a notice of a failure");
	if (!e->response->status && e->view->bytes < THIN_BYTES &&
	    signs_find(SIGN_SCRAPER, str_slice(e->opening, 0, 40)))
		return conclude(e, STATE_UNCONFIRMED,
				"the supplied text is a scraper's error");
	return false;
}

static bool find_shell(const struct evidence *e)
{
	const struct view *view = e->view;
	bool is_shell = says(e, SIGN_SCRIPT, BARE_BYTES) ||
			(view->bytes < BARE_BYTES / 2 &&
			 signs_fill_line(SIGN_WAITING, e->text)) ||
			(view->has_script && view->prose < THIN_BYTES &&
			 signs_find(SIGN_SCRIPT,
				    str_slice(e->text, 0, BARE_BYTES / 2))) ||
			(view->has_script && view->bytes < MAX_LABEL_BYTES &&
			 view->markup.len > TEMPLATE_BYTES) ||
			(view->has_empty_mount && view->has_script &&
			 view->bytes < BARE_BYTES) ||
			(!view->bytes && (view->has_script ||
					  signs_find(SIGN_SCRIPT, e->aside)));

	if (is_shell && e->response->rendered)
		return conclude(e, STATE_UNCONFIRMED,
				"the page stays empty after its scripts ran");
	if (is_shell)
		return conclude(e, STATE_NEEDS_JS,
				"the page is an empty frame that scripts fill");
	return false;
}

/* In the order in which one explanation outranks another. */
static bool (*const finders[])(const struct evidence *) = {
	find_challenge, find_parking,  find_status, find_consent,
	find_login,	find_soft_404, find_error,  find_shell,
};

static void fold_title(struct str title, struct buf *out)
{
	static const char *const dividers[] = {"|", " - ", "–", "—",  ": ", "·",
					       "•", "»",   "_", "｜", " / "};
	size_t start = 0;

	title = utf8_head(title, MAX_TITLE_CHARS);
	for (size_t at = 0; at < title.len; at++)
		for (size_t i = 0; i < COUNT(dividers); i++)
			if (title.ptr[at] == *dividers[i] &&
			    str_starts(str_from(title, at), dividers[i])) {
				signs_fold(str_slice(title, start, at), out);
				buf_putc(out, '\n');
				start = at;
			}
	signs_fold(str_from(title, start), out);
	buf_putc(out, '\n');
}

bool walls_find(const struct page_response *response, const struct view *view,
		struct page *page)
{
	struct buf titles = {0}, text = {0}, opening = {0}, aside = {0};
	bool found = false;

	fold_title(view->title, &titles);
	fold_title(view->headline, &titles);
	if (view->prose < TEMPLATE_BYTES)
		signs_fold(view->opening, &opening);
	if (view->prose < TITLED_BYTES)
		signs_fold(view->bytes ? view->text : view->opening, &text);
	if (!view->bytes)
		signs_fold(view->aside, &aside);

	struct evidence evidence = {response,	    view,
				    page,	    buf_str(&titles),
				    buf_str(&text), buf_str(&opening),
				    buf_str(&aside)};

	for (size_t i = 0; i < COUNT(finders) && !found; i++)
		found = finders[i](&evidence);
	buf_release(&titles);
	buf_release(&text);
	buf_release(&opening);
	buf_release(&aside);
	return found;
}
