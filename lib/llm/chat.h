/* One turn of a chat, in the provider's protocol. */
#ifndef CITE_LLM_CHAT_H
#define CITE_LLM_CHAT_H

#include "llm/llm.h"

/* The values are borrowed. Leave out what is not wanted. */
struct llm_chat {
	struct str system;
	jv messages;	    /* an array, in the protocol's own form */
	long reply_tokens;  /* required: the answer's limit, with reasoning */
	jv schema;	    /* that the answer must follow */
	const char *effort; /* of reasoning, in the provider's word */
	bool repeatable;    /* temperature 0, where the model allows it */
	jv extra;	    /* more members of the request, such as `tools` */
};

/* {"role": role, "content": text}, for the caller to free. */
jv llm_message(const char *role, struct str text);

/*
 * As llm_send(). Also sets `reply->text`, less any reasoning, and tells
 * LLM_REFUSED and LLM_CUT_OFF from LLM_OK. Tool calls are in `reply->body`.
 */
bool llm_chat(struct llm *llm, const struct llm_chat *chat,
	      struct llm_reply *reply);

#endif
