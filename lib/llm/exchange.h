/* One request to a provider, and what came of it. */
#ifndef CITE_LLM_EXCHANGE_H
#define CITE_LLM_EXCHANGE_H

#include "llm/failure.h"
#include "llm/llm.h"
#include "net/http.h"

struct exchange {
	enum failure_kind kind;
	unsigned quirks; /* that the server may be asking for */
	bool timed_out;
	bool lost; /* the provider may have answered, and charged for it */
	double asked_wait; /* in seconds; negative where it asks for none */
	double rest;	   /* until a used-up allowance returns */
};

/*
 * `body.ptr` is NULL for a GET. Replaces the body and the error of `reply`,
 * neither of which holds the key.
 */
struct exchange exchange_make(struct http *http,
			      const struct provider *provider, const char *path,
			      struct str body, struct llm_reply *reply);

#endif
