/* What a provider's error means for us, in either protocol. */
#ifndef CITE_LLM_FAILURE_H
#define CITE_LLM_FAILURE_H

#include "core/json.h"

enum failure_kind {
	FAILURE_NONE,
	/* Worth another try. */
	FAILURE_BUSY,
	FAILURE_PASSING,
	/* Of this request. */
	FAILURE_FILTERED,
	FAILURE_TOO_LONG,
	FAILURE_REJECTED,
	/* Of every request. */
	FAILURE_KEY,
	FAILURE_CREDIT,
	FAILURE_ADDRESS,
};

static inline bool failure_may_pass(enum failure_kind kind)
{
	return kind == FAILURE_BUSY || kind == FAILURE_PASSING;
}

struct failure {
	enum failure_kind kind;
	int status;	    /* the error's own, where a 200 carries one */
	struct str message; /* borrowed from the body; may be empty */
	unsigned quirks;    /* the optional settings that it complains of */
	double wait;	    /* seconds that the body asks for, or 0 */
};

/* Borrows `body`, which is invalid where the reply was not JSON. */
struct failure failure_of(int status, jv body);

#endif
