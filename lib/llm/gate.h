/*
 * Lets requests out in the order that they came, as fast as the server bears
 * and for as long as the cap lasts.
 *
 * The number at once doubles with each round of answers until the server first
 * pushes back. It then halves, and from there on grows by one a round.
 */
#ifndef CITE_LLM_GATE_H
#define CITE_LLM_GATE_H

#include "llm/llm.h"

struct gate;

/* One request's way through the gate. */
struct pass {
	/* The most that it should cost; no `calls` for one that is free. */
	struct llm_usage bound;
	double not_before; /* on clock_seconds() */
	double left_at;	   /* set by gate_enter() */

	/* Set these for gate_leave(). */
	bool answered;
	bool pushed_back; /* more at once would be refused, or time out */
	double pause;	  /* seconds for which to keep all requests in */
};

struct gate *gate_new(void);
void gate_free(struct gate *gate);

/* Waits for a turn. Returns NULL, or why there will be none. */
const char *gate_enter(struct gate *gate, struct pass *pass);

/* Ends a turn. Returns how many requests the server has answered in all. */
long gate_leave(struct gate *gate, const struct pass *pass,
		struct llm_usage spent);

/* Turns every later request away. The first cause is kept and reported. */
void gate_shut(struct gate *gate, const char *cause);

struct llm_usage gate_spent(struct gate *gate);

#endif
