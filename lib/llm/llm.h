/*
 * Calls to a provider of language models, with its key, retries, pace and cap.
 *
 * Calls block, and any number of threads may make them: they take turns, and
 * only as many go out at once as the provider bears. The key goes to the
 * configured server alone, and is struck from whatever that sends back.
 */
#ifndef CITE_LLM_LLM_H
#define CITE_LLM_LLM_H

#include "core/options.h"
#include "llm/provider.h"
#include "llm/usage.h"

struct llm_settings {
	long concurrency; /* the most calls at once */
	long retries;
	double timeout;		    /* of one request, in seconds */
	long max_calls, max_tokens; /* the cap; negative for none */
	bool dry_run;		    /* count the calls, and send nothing */
};

/* For every call. Holds the defaults until `llm_options` has been parsed. */
extern struct llm_settings llm_settings;
extern const struct option_spec llm_options[];

enum llm_outcome {
	LLM_OK,
	LLM_REFUSED,  /* by the model */
	LLM_FILTERED, /* by the provider's moderation */
	LLM_CUT_OFF,  /* the answer reached its length limit */
	LLM_TOO_LONG, /* the request does not fit the model's context */
	LLM_REJECTED, /* something else is wrong with this request */
	LLM_FAILED,   /* the server or the network, after every retry */
	LLM_STOPPED,  /* later calls too: a bad key, no credit, the cap */
	LLM_DRY_RUN,
};

/* All zeroes is empty. */
struct llm_reply {
	enum llm_outcome outcome;
	struct buf error; /* a clause for a person, unless LLM_OK */
	struct llm_usage usage;
	jv body;	 /* an object where the outcome is LLM_OK */
	struct buf text; /* the answer, from llm_chat() */
};

void llm_reply_release(struct llm_reply *reply);

struct llm;

/*
 * `name` is "openai:MODEL" or "anthropic:MODEL", and must outlive the result,
 * which is NULL for any other name. The address and the key come from the
 * environment. A missing key stops the first call, so a cache works without.
 */
struct llm *llm_open(const char *name);
void llm_close(struct llm *llm);

const struct provider *llm_provider(const struct llm *llm);

/*
 * POSTs `body`, which it consumes, or GETs where that is jv_invalid(). `path`
 * is what follows /v1, such as "/responses". Replaces `reply`, and returns
 * whether its outcome is LLM_OK. The cause of LLM_STOPPED has been reported
 * through diag_fail(), once; other failures are the caller's to report.
 *
 * A body that names a `model` costs money, and counts against the cap. Other
 * calls, such as polling for a result, go on after the cap is reached. Where
 * the server refuses an optional setting (temperature, max_tokens by that
 * name, a schema), this call and later ones are sent without it.
 */
bool llm_send(struct llm *llm, const char *path, jv body,
	      struct llm_reply *reply);

/*
 * The same for one turn of a chat. Also sets `reply->text`, less any reasoning,
 * and tells a refusal and a cut-off from LLM_OK.
 */
bool llm_chat(struct llm *llm, const struct llm_chat *chat,
	      struct llm_reply *reply);

/* What all calls so far have used, or would have in a dry run. */
struct llm_usage llm_total(struct llm *llm);

#endif
