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
	bool titled = evidence_titled(e, "challenge title");

	if (view->prose >= TITLED_BYTES)
		return false;
	if (!view->bytes &&
	    (e->response->status == 202 || signs_find("challenge", e->aside)))
		return true;
	if (titled && (refused || view->prose < BARE_BYTES))
		return true;
	/* A firewall's refusal gives a number to quote. */
	if (signs_find("denial", e->titles) &&
	    evidence_says(e, "incident", THIN_BYTES))
		return true;
	return evidence_says(e, "challenge",
			     refused || titled ? TITLED_BYTES : BARE_BYTES) ||
	       (view->prose < THIN_BYTES &&
		signs_count("challenge", e->opening) > 1) ||
	       route_led_to(e->response, "challenge address");
}

const char *challenger(const struct evidence *e)
{
	const struct view *view = e->view;
	int status = e->response->status;
	bool refused = status >= 400;
	const char *vendor = challenger_by_header(e);

	if (vendor || status == 404 || status == 410)
		return vendor;
	if (view->bytes < (refused ? TITLED_BYTES : BARE_BYTES) ||
	    evidence_says(e, "challenge", TITLED_BYTES))
		vendor = evidence_in_markup(e, "challenge markup");
	if (vendor)
		return vendor;
	return words_challenge(e) ? "" : NULL;
}

/* As opposed to content under a banner. */
static bool is_about_tracking(struct str folded)
{
	size_t about = 0, other = 0;

	while (folded.len) {
		struct str line = str_cut(&folded, '\n');

		if (signs_find("tracking", line))
			about += line.len;
		else if (line.len > LABEL_BYTES)
			other += line.len;
	}
	return about > 4 * other;
}

bool asks_consent(const struct evidence *e)
{
	const struct view *view = e->view;

	/* Scripts may yet put content behind a dialog. */
	if (view->has_consent_dialog && !view->bytes &&
	    (!view->has_empty_mount || e->response->rendered))
		return true;
	if (view->prose >= TITLED_BYTES * 2UL ||
	    !signs_find("tracking", e->opening))
		return false;
	return signs_find("consent title", e->titles) ||
	       (view->prose < TITLED_BYTES &&
		signs_find("consent", e->opening) &&
		is_about_tracking(e->opening));
}

bool script_leads_to_login(const struct evidence *e)
{
	const struct view *view = e->view;

	return !view->bytes && view->markup.len < TEMPLATE_BYTES &&
	       str_find(view->script, STR("location")) != NOT_FOUND &&
	       signs_in_address("login address", view->script);
}

bool asks_login(const struct evidence *e)
{
	const struct view *view = e->view;
	bool has_label = signs_fill_line("credential", e->opening);

	if (!has_label && !view->has_password)
		return evidence_says(e, "login", BARE_BYTES) ||
		       (view->prose < BARE_BYTES &&
			evidence_titled(e, "login title"));
	if (evidence_says(e, "login", TITLED_BYTES) ||
	    signs_find("login title", e->titles))
		return true;
	/* An application's empty frame may hold a form that it never shows. */
	return view->has_password && view->prose < SENTENCE_BYTES &&
	       (has_label || signs_find("login title", e->text));
}
