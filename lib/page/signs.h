/* Looking for the entries of signs.txt. */
#ifndef CITE_PAGE_SIGNS_H
#define CITE_PAGE_SIGNS_H

#include "core/buf.h"

/* Each is the list under one heading. Those before SIGN_WORDS are exact. */
enum sign {
	SIGN_CHALLENGE_MARKUP,
	SIGN_CHALLENGE_ADDRESS,
	SIGN_MISSING_ADDRESS,
	SIGN_PARKING_MARKUP,
	SIGN_PARKING_ADDRESS,
	SIGN_LOGIN_ADDRESS,
	SIGN_CONSENT_ADDRESS,
	SIGN_EXPIRING_ADDRESS,
	SIGN_REDIRECTOR_ADDRESS,
	SIGN_THREAD_ADDRESS,
	SIGN_SOCIAL_HOST,

	SIGN_WORDS,
	SIGN_CHALLENGE_TITLE = SIGN_WORDS,
	SIGN_CHALLENGE,
	SIGN_DENIAL,
	SIGN_REFUSAL,
	SIGN_THROTTLE,
	SIGN_FAILURE,
	SIGN_OUTAGE,
	SIGN_SCRAPER,
	SIGN_MISSING_PAGE,
	SIGN_MISSING_ITEM,
	SIGN_MISSING_TITLE,
	SIGN_TOPIC,
	SIGN_MISSING,
	SIGN_FILLER,
	SIGN_PARKING_TITLE,
	SIGN_PARKING,
	SIGN_LOGIN_TITLE,
	SIGN_LOGIN,
	SIGN_CONSENT_TITLE,
	SIGN_CONSENT,
	SIGN_TRACKING,
	SIGN_GATE,
	SIGN_OFFER,
	SIGN_SCRIPT,
	SIGN_WAITING,
	SIGN_LEAVING,
	SIGN_INCIDENT,
	SIGN_CREDENTIAL,
	SIGN_APOLOGY,
	SIGN_HOME,
	SIGN_POINTER,
	SIGN_SECTION,
	SIGN_COUNT,
};

/*
 * Appends the form in which words are compared: lower case, with no
 * punctuation, and a space on both sides of each. Newlines are kept.
 */
void signs_fold(struct str text, struct buf *out);

/*
 * NULL where `text` has no entry of the list; otherwise the entry's vendor, or
 * "". For a list of words, `text` must be folded.
 */
const char *signs_find(enum sign sign, struct str text);

/* How many different entries folded text has. */
size_t signs_count(enum sign sign, struct str folded);

/* As signs_find(), for words that are not yet folded. */
bool signs_occur(enum sign sign, struct str text);

/* Whether words that are not yet folded begin with an entry. */
bool signs_begin(enum sign sign, struct str text);

/* Whether some line of folded text is an entry, and filler at the most. */
bool signs_fill_line(enum sign sign, struct str folded);

/* Whether the URL has an entry, with no part of a longer word at either end. */
bool signs_in_address(enum sign sign, struct str url);

#endif
