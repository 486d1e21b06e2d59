/*
 * How a family of providers spells requests and replies.
 *
 * A history is an array of messages. The model's turns are in its own protocol,
 * for they carry signatures and thoughts that it wants back. Ours are in
 * OpenAI's, with `is_error` on the result of a failed call.
 */
#ifndef CITE_LLM_PROTOCOL_H
#define CITE_LLM_PROTOCOL_H

#include "core/json.h"

/* The values are borrowed. Leave out what is not wanted. */
struct llm_chat {
	struct str system;
	jv messages;	    /* an array, in the protocol's own form */
	long reply_tokens;  /* required: the answer's limit, with reasoning */
	jv schema;	    /* that the answer must follow */
	const char *effort; /* of reasoning, in the provider's word */
	bool repeatable;    /* temperature 0, where the model allows it */
	jv tools;	    /* an array of {name, description, parameters} */
	bool forbids_calls; /* of those */
};

/* Its functions borrow their arguments, and the caller frees the results. */
struct protocol {
	const char *name;
	const char *key_variable, *url_variable;
	const char *default_url;
	const char *version_path; /* where the base URL leaves it out */
	const char *chat_path;
	const char *key_header, *other_header;
	const char *content, *ending, *refusal; /* paths in a reply */

	/* The members of a request that are particular to the protocol. */
	jv (*request)(const struct llm_chat *chat);

	/*
	 * The turn in a reply, mended so that the server will take it back, or
	 * invalid. `number` sets made-up ids apart from those of other turns.
	 */
	jv (*turn)(jv reply, size_t number);

	/* A turn's tool calls, as an array of {id, name, input}. */
	jv (*calls)(jv turn);

	/* A history as the `messages` of a chat. */
	jv (*messages)(jv history);
};

extern const struct protocol protocol_openai, protocol_anthropic;

/* {"role": role, "content": text}, for the caller to free. */
static inline jv llm_message(const char *role, struct str text)
{
	return JSON_OBJECT({"role", jv_string(role)},
			   {"content", json_of_str(text)});
}

/* Anthropic refuses a thought once anything before it has changed. */
static inline bool llm_is_thought(jv block)
{
	return str_ends(json_string_at(block, "type"), "thinking");
}

#endif
