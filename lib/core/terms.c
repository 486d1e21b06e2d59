#include "core/terms.h"

static const struct {
	const char *name;
	enum link_class kind;
	const char *meaning;
} states[STATE_COUNT] = {
	[STATE_UNKNOWN] = {"unknown", LINK_UNCHECKED,
			   "the link was not checked"},
	[STATE_OK] = {"ok", LINK_LIVE, "the page was read"},
	[STATE_NO_TEXT] = {"no_text", LINK_LIVE, "the page has no text"},
	[STATE_NOT_FOUND] = {"not_found", LINK_DEAD, "the page does not exist"},
	[STATE_SOFT_404] = {"soft_404", LINK_DEAD,
			    "the site says that the page does not exist"},
	[STATE_PARKED] = {"parked", LINK_DEAD, "the domain is parked"},
	[STATE_NO_HOST] = {"no_host", LINK_DEAD, "the host does not exist"},
	[STATE_BAD_URL] = {"bad_url", LINK_DEAD, "the address is not valid"},
	[STATE_FORBIDDEN] = {"forbidden", LINK_BLOCKED,
			     "the server refused to show the page"},
	[STATE_BOT_WALL] = {"bot_wall", LINK_BLOCKED,
			    "the site turns programs away"},
	[STATE_LOGIN] = {"login", LINK_BLOCKED, "the page needs a sign-in"},
	[STATE_PAYWALL] = {"paywall", LINK_BLOCKED,
			   "the page is behind a paywall"},
	[STATE_CONSENT] = {"consent", LINK_BLOCKED,
			   "a consent form stands in for the page"},
	[STATE_TIMEOUT] = {"timeout", LINK_UNREACHABLE,
			   "the server did not answer in time"},
	[STATE_REFUSED] = {"refused", LINK_UNREACHABLE,
			   "the connection was refused or cut"},
	[STATE_TLS] = {"tls", LINK_UNREACHABLE,
		       "no secure connection could be made"},
	[STATE_SERVER_ERROR] = {"server_error", LINK_UNREACHABLE,
				"the server failed"},
	[STATE_RATE_LIMITED] = {"rate_limited", LINK_UNREACHABLE,
				"the server asked for fewer requests"},
	[STATE_REDIRECT_LOOP] = {"redirect_loop", LINK_UNREACHABLE,
				 "the redirects do not end"},
	[STATE_NO_URL] = {"no_url", LINK_UNCHECKED,
			  "the citation leads to no URL"},
	[STATE_NEEDS_JS] = {"needs_js", LINK_UNCHECKED,
			    "the page shows nothing without scripts"},
	[STATE_UNCONFIRMED] =
		{"unconfirmed", LINK_UNCHECKED,
		 "the page does not show whether the item exists"},
	[STATE_NOT_ALLOWED] = {"not_allowed", LINK_UNCHECKED,
			       "the address is not one that we fetch"},
	[STATE_SUPPLIED] = {"supplied", LINK_UNCHECKED,
			    "the page was supplied, not fetched"},
	[STATE_NOT_CACHED] = {"not_cached", LINK_UNCHECKED,
			      "the page is not in the cache"},
	[STATE_NO_NETWORK] = {"no_network", LINK_UNCHECKED,
			      "we could not reach the network"},
};

enum link_state state_from_name(struct str name)
{
	for (enum link_state state = STATE_OK; state < STATE_COUNT; state++)
		if (str_is(name, states[state].name))
			return state;
	return STATE_UNKNOWN;
}

const char *state_name(enum link_state state)
{
	return states[state].name;
}

enum link_class state_class(enum link_state state)
{
	return states[state].kind;
}

const char *state_meaning(enum link_state state)
{
	return states[state].meaning;
}

const char *link_class_name(enum link_class kind)
{
	static const char *const names[LINK_CLASS_COUNT] = {
		[LINK_UNCHECKED] = "unchecked",
		[LINK_LIVE] = "live",
		[LINK_DEAD] = "dead",
		[LINK_BLOCKED] = "blocked",
		[LINK_UNREACHABLE] = "unreachable",
	};

	return names[kind];
}

static const struct {
	const char *name;
	int score;
} verdicts[VERDICT_COUNT] = {
	[VERDICT_UNKNOWN] = {"unknown", SCORE_NULL},
	[VERDICT_SUPPORTED] = {"supported", 1},
	[VERDICT_PARTIAL] = {"partial", 0},
	[VERDICT_CONTRADICTED] = {"contradicted", 0},
	[VERDICT_ABSENT] = {"absent", 0},
	[VERDICT_UNSUPPORTED] = {"unsupported", 0},
	[VERDICT_UNREADABLE] = {"unreadable", SCORE_NULL},
	[VERDICT_NOT_A_CLAIM] = {"not_a_claim", SCORE_NULL},
	[VERDICT_ERROR] = {"error", SCORE_NULL},
};

enum verdict verdict_from_name(struct str name)
{
	for (enum verdict v = VERDICT_SUPPORTED; v < VERDICT_COUNT; v++)
		if (str_is(name, verdicts[v].name))
			return v;
	return VERDICT_UNKNOWN;
}

const char *verdict_name(enum verdict verdict)
{
	return verdicts[verdict].name;
}

int verdict_score(enum verdict verdict)
{
	return verdicts[verdict].score;
}
