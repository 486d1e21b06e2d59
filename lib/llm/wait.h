/* How long a provider wants us to wait. */
#ifndef CITE_LLM_WAIT_H
#define CITE_LLM_WAIT_H

#include "net/http.h"

/* The seconds that a reply's headers ask for before a retry, or -1. */
double wait_asked(const struct http_reply *reply);

/* The seconds until an allowance that the reply says is used up returns. */
double wait_for_allowance(const struct http_reply *reply);

/* Our own choice after `tries` failures: doubling from `first`, with jitter. */
double wait_backoff(double first, long tries);

#endif
