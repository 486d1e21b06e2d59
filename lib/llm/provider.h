/* Where a model is served, and how that server differs from the others. */
#ifndef CITE_LLM_PROVIDER_H
#define CITE_LLM_PROVIDER_H

#include "llm/protocol.h"

/* Changes to a request that some servers or models need. */
enum quirk {
	QUIRK_NO_TEMPERATURE = 1 << 0,
	QUIRK_COMPLETION_TOKENS = 1 << 1, /* its name for max_tokens */
	QUIRK_NO_SCHEMA = 1 << 2,
	QUIRK_STRICT_ROUTE = 1 << 3, /* or it may ignore the schema */
};

struct provider {
	const struct protocol *protocol;
	const char *model;
	char *base_url; /* may hold a password: show `host` instead */
	char *host;
	char *key;	  /* empty where there is none */
	char *headers[4]; /* end with NULL */
	unsigned quirks;  /* those known beforehand */
	bool is_public;	  /* a service that we know, not someone's own */
	char *unusable;	  /* why no call can succeed, or NULL */
};

/* False where `name` is not PROVIDER:MODEL. Borrows `name`. */
bool provider_init(struct provider *provider, const char *name);
void provider_release(struct provider *provider);

/* Consumes the object `body`, and returns it with those changes made. */
jv provider_adapt(jv body, unsigned quirks);

#endif
