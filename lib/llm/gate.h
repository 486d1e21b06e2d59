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
};

enum gate_signal {
	GATE_ANSWERED,
	GATE_ANSWERED_LATE, /* so late that more at once would time out */
	GATE_PUSHED_BACK,
	GATE_NO_NEWS,
};

struct gate *gate_new(void);
void gate_free(struct gate *gate);

/* Waits for a turn. Returns NULL, or why there will be none. */
const char *gate_enter(struct gate *gate, struct pass *pass);

/* Ends a turn, and keeps all requests in for `pause` seconds. */
void gate_leave(struct gate *gate, const struct pass *pass,
		struct llm_usage spent, enum gate_signal signal, double pause);

/* Turns every later request away. The first cause is kept and reported. */
void gate_shut(struct gate *gate, const char *cause);

/* How many requests the server has answered. */
long gate_answered(struct gate *gate);

struct llm_usage gate_spent(struct gate *gate);

#endif
