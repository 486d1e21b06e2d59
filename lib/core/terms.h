/* The link states and verdicts of cite-records(5), and what each means. */
#ifndef CITE_CORE_TERMS_H
#define CITE_CORE_TERMS_H

#include "core/str.h"

/* How much of a source the published method reads; our default too. */
#define PAPER_CHARACTERS 5000

enum link_class {
	LINK_UNCHECKED,
	LINK_LIVE,
	LINK_DEAD,
	LINK_BLOCKED,
	LINK_UNREACHABLE,
	LINK_CLASS_COUNT,
};

enum link_state {
	STATE_UNKNOWN, /* missing from a record, or not a name of ours */
	STATE_OK,
	STATE_NO_TEXT,
	STATE_NOT_FOUND,
	STATE_SOFT_404,
	STATE_PARKED,
	STATE_NO_HOST,
	STATE_BAD_URL,
	STATE_FORBIDDEN,
	STATE_BOT_WALL,
	STATE_LOGIN,
	STATE_PAYWALL,
	STATE_CONSENT,
	STATE_TIMEOUT,
	STATE_REFUSED,
	STATE_TLS,
	STATE_SERVER_ERROR,
	STATE_RATE_LIMITED,
	STATE_REDIRECT_LOOP,
	STATE_NO_URL,
	STATE_NEEDS_JS,
	STATE_UNCONFIRMED,
	STATE_NOT_ALLOWED,
	STATE_SUPPLIED,
	STATE_NOT_CACHED,
	STATE_NO_NETWORK,
	STATE_COUNT,
};

enum link_state state_from_name(struct str name);
const char *state_name(enum link_state state);
enum link_class state_class(enum link_state state);
const char *link_class_name(enum link_class kind);

/* A clause for a person, such as "the page does not exist". */
const char *state_meaning(enum link_state state);

enum verdict {
	VERDICT_UNKNOWN, /* missing from a record, or not a name of ours */
	VERDICT_SUPPORTED,
	VERDICT_PARTIAL,
	VERDICT_CONTRADICTED,
	VERDICT_ABSENT,
	VERDICT_UNSUPPORTED,
	VERDICT_UNREADABLE,
	VERDICT_NOT_A_CLAIM,
	VERDICT_ERROR,
	VERDICT_COUNT,
};

/* A score is 1, 0 or this, which a record writes as null. */
#define SCORE_NULL (-1)

enum verdict verdict_from_name(struct str name);
const char *verdict_name(enum verdict verdict);
int verdict_score(enum verdict verdict);

#endif
