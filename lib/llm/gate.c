#include "llm/gate.h"

#include <math.h>
#include <pthread.h>

#include "core/clock.h"

#define FIRST_WINDOW 16

struct gate {
	pthread_mutex_t lock;
	pthread_cond_t changed;
	unsigned long tickets, serving;

	long out, answered;
	double window;
	double narrowed_at; /* 0 until the server has pushed back */
	double paused_until;

	struct llm_usage spent;
	long calls_out, tokens_out; /* the bounds of the requests now out */
	char *capped, *shut;	    /* why, or NULL */
};

struct gate *gate_new(void)
{
	struct gate *gate = xcalloc(1, sizeof(*gate));

	gate->window = (double)MIN(FIRST_WINDOW, llm_settings.concurrency);
	pthread_mutex_init(&gate->lock, NULL);
	pthread_cond_init(&gate->changed, NULL);
	return gate;
}

void gate_free(struct gate *gate)
{
	pthread_cond_destroy(&gate->changed);
	pthread_mutex_destroy(&gate->lock);
	free(gate->capped);
	free(gate->shut);
	free(gate);
}

static long tokens_of(struct llm_usage usage)
{
	return usage.input_tokens + usage.output_tokens;
}

/* Why `pass` would overrun, if those now out cost their most. */
static const char *cap_in_way(const struct gate *gate, const struct pass *pass)
{
	long calls = gate->spent.calls + gate->calls_out + 1;
	long tokens = tokens_of(gate->spent) + gate->tokens_out +
		      pass->bound.input_tokens;

	if (!pass->bound.calls || llm_settings.dry_run)
		return NULL;
	if (llm_settings.max_calls >= 0 && calls > llm_settings.max_calls)
		return "the cap of --max-calls is reached";
	if (llm_settings.max_tokens >= 0 && tokens > llm_settings.max_tokens)
		return "the cap of --max-tokens is reached";
	return NULL;
}

static void stop(struct gate *gate, char **slot, const char *cause)
{
	if (*slot)
		return;
	*slot = str_dup(str_of(cause));
	diag_fail("no more calls: %s", cause);
	pthread_cond_broadcast(&gate->changed);
}

static const char *refusal(const struct gate *gate, const struct pass *pass)
{
	if (gate->shut)
		return gate->shut;
	return pass->bound.calls ? gate->capped : NULL;
}

/* At the head of the line. */
static void wait_for_room(struct gate *gate, const struct pass *pass)
{
	while (!refusal(gate, pass)) {
		const char *cap = cap_in_way(gate, pass);

		if (cap && !gate->calls_out)
			stop(gate, &gate->capped, cap);
		else if (clock_seconds() < gate->paused_until)
			clock_wait(&gate->changed, &gate->lock,
				   gate->paused_until);
		else if (cap || gate->out >= (long)gate->window)
			pthread_cond_wait(&gate->changed, &gate->lock);
		else
			return;
	}
}

const char *gate_enter(struct gate *gate, struct pass *pass)
{
	pthread_mutex_lock(&gate->lock);
	while (!refusal(gate, pass) && clock_seconds() < pass->not_before)
		clock_wait(&gate->changed, &gate->lock, pass->not_before);
	for (unsigned long ticket = gate->tickets++; ticket != gate->serving;)
		pthread_cond_wait(&gate->changed, &gate->lock);
	wait_for_room(gate, pass);

	const char *cause = refusal(gate, pass);

	if (!cause) {
		gate->out++;
		gate->calls_out += pass->bound.calls;
		gate->tokens_out += tokens_of(pass->bound);
		pass->left_at = clock_seconds();
	}
	gate->serving++;
	pthread_cond_broadcast(&gate->changed);
	pthread_mutex_unlock(&gate->lock);
	return cause;
}

static void adjust_window(struct gate *gate, const struct pass *pass,
			  double now)
{
	/* What left before the last narrowing says nothing of its effect. */
	if (pass->left_at < gate->narrowed_at)
		return;
	if (pass->pushed_back) {
		gate->window = fmax(gate->window / 2, 1);
		gate->narrowed_at = now;
	} else if (pass->answered) {
		gate->window += gate->narrowed_at > 0 ? 1 / gate->window : 1;
		gate->window =
			fmin(gate->window, (double)llm_settings.concurrency);
	}
}

long gate_leave(struct gate *gate, const struct pass *pass,
		struct llm_usage spent)
{
	pthread_mutex_lock(&gate->lock);

	double now = clock_seconds();
	long answered = gate->answered += pass->answered;

	gate->out--;
	gate->calls_out -= pass->bound.calls;
	gate->tokens_out -= tokens_of(pass->bound);
	gate->paused_until = fmax(gate->paused_until, now + pass->pause);
	llm_usage_add(&gate->spent, spent);
	adjust_window(gate, pass, now);
	pthread_cond_broadcast(&gate->changed);
	pthread_mutex_unlock(&gate->lock);
	return answered;
}

void gate_shut(struct gate *gate, const char *cause)
{
	pthread_mutex_lock(&gate->lock);
	stop(gate, &gate->shut, cause);
	pthread_mutex_unlock(&gate->lock);
}

struct llm_usage gate_spent(struct gate *gate)
{
	pthread_mutex_lock(&gate->lock);
	struct llm_usage spent = gate->spent;
	pthread_mutex_unlock(&gate->lock);
	return spent;
}
