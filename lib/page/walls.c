#include "page/walls.h"

#include "page/evidence.h"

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

static bool find_error(const struct evidence *e)
{
	if (evidence_is_notice(e, SIGN_DENIAL) ||
	    evidence_says(e, SIGN_REFUSAL, BARE_BYTES))
		return conclude(e, STATE_FORBIDDEN,
				"the page is a notice of refusal");
	if (evidence_is_notice(e, SIGN_THROTTLE))
		return conclude(e, STATE_RATE_LIMITED,
				"the page asks for fewer requests");
	if (evidence_is_notice(e, SIGN_FAILURE) ||
	    evidence_says(e, SIGN_OUTAGE, BARE_BYTES))
		return conclude(e, STATE_SERVER_ERROR,
				"the page is a notice of a failure");
	if (!e->response->status && e->view->bytes < THIN_BYTES &&
	    signs_find(SIGN_SCRAPER, str_slice(e->opening, 0, LABEL_BYTES)))
		return conclude(e, STATE_UNCONFIRMED,
				"the supplied text is a scraper's error");
	return false;
}

static bool awaits_scripts(const struct evidence *e)
{
	const struct view *view = e->view;

	if (evidence_says(e, SIGN_SCRIPT, BARE_BYTES) ||
	    (!view->bytes && signs_find(SIGN_SCRIPT, e->aside)) ||
	    (view->bytes < SENTENCE_BYTES &&
	     signs_fill_line(SIGN_WAITING, e->text)))
		return true;
	if (!view->has_script || view->prose >= THIN_BYTES)
		return false;
	return !view->bytes ||
	       (view->bytes < LABEL_BYTES &&
		view->markup.len > TEMPLATE_BYTES) ||
	       (view->bytes < BARE_BYTES && view->has_empty_mount) ||
	       signs_find(SIGN_SCRIPT, str_slice(e->text, 0, SENTENCE_BYTES));
}

static bool find_shell(const struct evidence *e)
{
	if (!awaits_scripts(e))
		return false;
	if (e->response->rendered)
		return conclude(e, STATE_UNCONFIRMED,
				"the page stays empty after its scripts ran");
	return conclude(e, STATE_NEEDS_JS,
			"the page is an empty frame that scripts fill");
}

/* In the order in which one explanation outranks another. */
static bool (*const finders[])(const struct evidence *) = {
	find_challenge, find_parking,  find_status, find_consent,
	find_login,	find_soft_404, find_error,  find_shell,
};

bool walls_find(const struct page_response *response, const struct view *view,
		struct page *page)
{
	struct evidence evidence = {response, view, page};
	bool found = false;

	evidence_fold(&evidence);
	for (size_t i = 0; i < COUNT(finders) && !found; i++)
		found = finders[i](&evidence);
	buf_release(&evidence.storage);
	return found;
}
