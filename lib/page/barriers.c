/* What stands before a page that may well exist. */
#include "net/header.h"
#include "page/evidence.h"
#include "page/route.h"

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
		if (header_value(e->response->headers, challenges[i].header)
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
	bool titled = evidence_titled(e, SIGN_CHALLENGE_TITLE);

	if (view->prose >= TITLED_BYTES)
		return false;
	if (!view->bytes && (e->response->status == 202 ||
			     signs_find(SIGN_CHALLENGE, e->aside)))
		return true;
	if (titled && (refused || view->prose < BARE_BYTES))
		return true;
	/* A firewall's refusal gives a number to quote. */
	if (signs_find(SIGN_DENIAL, e->titles) &&
	    evidence_says(e, SIGN_INCIDENT, THIN_BYTES))
		return true;
	return evidence_says(e, SIGN_CHALLENGE,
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
	    evidence_says(e, SIGN_CHALLENGE, TITLED_BYTES))
		vendor = evidence_in_markup(e, SIGN_CHALLENGE_MARKUP);
	if (vendor)
		return vendor;
	return words_challenge(e) ? "" : NULL;
}

bool find_challenge(const struct evidence *e)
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

/* As opposed to content under a banner. */
static bool is_about_tracking(struct str folded)
{
	size_t about = 0, other = 0;

	while (folded.len) {
		struct str line = str_cut(&folded, '\n');

		if (signs_find(SIGN_TRACKING, line))
			about += line.len;
		else if (line.len > LABEL_BYTES)
			other += line.len;
	}
	return about > 4 * other;
}

static bool asks_consent(const struct evidence *e)
{
	size_t prose = e->view->prose;

	if (prose >= TITLED_BYTES * 2UL ||
	    !signs_find(SIGN_TRACKING, e->opening))
		return false;
	return signs_find(SIGN_CONSENT_TITLE, e->titles) ||
	       (prose < TITLED_BYTES && signs_find(SIGN_CONSENT, e->opening) &&
		is_about_tracking(e->opening));
}

bool find_consent(const struct evidence *e)
{
	const struct view *view = e->view;
	/* Scripts may yet put content behind it. */
	bool is_only_dialog = view->has_consent_dialog && !view->bytes &&
			      (!view->has_empty_mount || e->response->rendered);

	if (is_only_dialog || asks_consent(e) ||
	    (view->prose < TEMPLATE_BYTES &&
	     route_led_to(e->response, SIGN_CONSENT_ADDRESS)))
		return conclude(e, STATE_CONSENT,
				"a consent form stands before the page");
	return false;
}

static bool script_leads_to_login(const struct view *view)
{
	return !view->bytes && view->markup.len < TEMPLATE_BYTES &&
	       str_find(view->script, STR("location")) != NOT_FOUND &&
	       signs_in_address(SIGN_LOGIN_ADDRESS, view->script);
}

static bool asks_login(const struct evidence *e)
{
	const struct view *view = e->view;
	bool has_label = signs_fill_line(SIGN_CREDENTIAL, e->opening);

	if (!has_label && !view->has_password)
		return evidence_says(e, SIGN_LOGIN, BARE_BYTES) ||
		       (view->prose < BARE_BYTES &&
			evidence_titled(e, SIGN_LOGIN_TITLE));
	if (evidence_says(e, SIGN_LOGIN, TITLED_BYTES) ||
	    signs_find(SIGN_LOGIN_TITLE, e->titles))
		return true;
	/* An application's empty frame may hold a form that it never shows. */
	return view->has_password && view->prose < SENTENCE_BYTES &&
	       (has_label || signs_find(SIGN_LOGIN_TITLE, e->text));
}

bool find_login(const struct evidence *e)
{
	if (e->view->prose >= TITLED_BYTES)
		return false;
	if (route_led_to(e->response, SIGN_LOGIN_ADDRESS) ||
	    script_leads_to_login(e->view))
		return conclude(e, STATE_LOGIN, "it leads to a sign-in page");
	if (asks_login(e))
		return conclude(e, STATE_LOGIN,
				"a sign-in form stands before the page");
	return false;
}
