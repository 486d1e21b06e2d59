#include "llm/llm.h"

#include <stdatomic.h>

#include "core/clock.h"
#include "llm/exchange.h"
#include "llm/gate.h"
#include "llm/wait.h"

/* The first wait before a retry, in seconds. Five span a minute's limit. */
#define BACKOFF_BUSY 2.0
#define BACKOFF_PASSING 0.5
/* Asked to wait longer, we stop and leave the rest to a rerun. */
#define LONGEST_WAIT 120
/* Calls in a row that use up their retries before we call the server down. */
#define MAX_FAILED_IN_A_ROW 16
/*
 * A local server queues what it cannot run, and says nothing. An answer that
 * takes this share of the time allowed is its way of pushing back.
 */
#define LATE_SHARE 0.2

struct llm_settings llm_settings = {
	.concurrency = 64,
	.retries = 5,
	.timeout = 600,
	.max_calls = -1,
	.max_tokens = -1,
};

const struct option_spec llm_options[] = {
	{"concurrency", "N", "make at most N calls at once",
	 .integer = &llm_settings.concurrency, .min = 1, .max = 512},
	{"max-calls", "N", "stop after N paid calls",
	 .integer = &llm_settings.max_calls, .max = 1e15},
	{"max-tokens", "N", "stop once calls have used N tokens in all",
	 .integer = &llm_settings.max_tokens, .max = 1e15},
	{"call-retries", "N", "repeat a failed call N times",
	 .integer = &llm_settings.retries, .max = 100},
	{"call-timeout", "SECONDS", "wait this long for the answer to a call",
	 .real = &llm_settings.timeout, .min = 0.1, .max = 86400},
	{"dry-run", NULL, "count the calls and tokens, and send nothing",
	 .flag = &llm_settings.dry_run},
	{0},
};

static const enum llm_outcome outcomes[] = {
	[FAILURE_BUSY] = LLM_FAILED,	   [FAILURE_PASSING] = LLM_FAILED,
	[FAILURE_FILTERED] = LLM_FILTERED, [FAILURE_TOO_LONG] = LLM_TOO_LONG,
	[FAILURE_REJECTED] = LLM_REJECTED, [FAILURE_KEY] = LLM_STOPPED,
	[FAILURE_CREDIT] = LLM_STOPPED,	   [FAILURE_ADDRESS] = LLM_STOPPED,
};

struct llm {
	struct provider provider;
	struct http *http;
	struct gate *gate;
	atomic_uint quirks;
	atomic_int failed_in_a_row;
};

/* One llm_send(), through all its tries. */
struct call {
	const char *path;
	jv body;
	unsigned quirks;
	struct buf sent;
	struct pass pass;
	long tries;
	long answered; /* by the server in all, at our last failure */
};

void llm_reply_release(struct llm_reply *reply)
{
	jv_free(reply->body);
	buf_release(&reply->error);
	buf_release(&reply->text);
	*reply = (struct llm_reply){0};
}

struct llm *llm_open(const char *name)
{
	struct provider provider;

	if (!provider_init(&provider, name))
		return NULL;

	struct llm *llm = xcalloc(1, sizeof(*llm));

	llm->provider = provider;
	llm->quirks = provider.quirks;
	llm->gate = gate_new();
	llm->http = http_open(&(struct http_settings){
		.per_host = (size_t)llm_settings.concurrency});
	return llm;
}

void llm_close(struct llm *llm)
{
	http_close(llm->http);
	gate_free(llm->gate);
	provider_release(&llm->provider);
	free(llm);
}

const struct provider *llm_provider(const struct llm *llm)
{
	return &llm->provider;
}

struct llm_usage llm_total(struct llm *llm)
{
	return gate_spent(llm->gate);
}

static void write_body(struct call *call)
{
	if (!jv_is_valid(call->body))
		return;
	call->sent.len = 0;
	json_dump(&call->sent,
		  provider_adapt(jv_copy(call->body), call->quirks));
	if (!json_string_at(call->body, "model").len)
		return;
	call->pass.bound = (struct llm_usage){
		.calls = 1,
		.input_tokens = llm_estimate_tokens(buf_str(&call->sent)),
		.output_tokens = json_count_at(call->body, "max_tokens") +
				 json_count_at(call->body, "max_output_tokens"),
		.estimated = true,
	};
}

static struct llm_usage input_only(const struct call *call)
{
	struct llm_usage usage = call->pass.bound;

	usage.output_tokens = 0;
	return usage;
}

static struct llm_usage cost_of(const struct call *call,
				const struct exchange *exchange, jv body)
{
	struct llm_usage usage = llm_usage_of(json_at(body, "usage"));

	if (exchange->lost)
		return input_only(call);
	if (exchange->kind && !usage.input_tokens)
		return usage;
	usage.calls = call->pass.bound.calls;
	/* A job's usage comes with its result. */
	if (usage.input_tokens || !usage.calls ||
	    json_true_at(call->body, "background"))
		return usage;
	usage = input_only(call);
	usage.output_tokens = llm_estimate_json(body);
	return usage;
}

/* One try. The gate is shut before this turn ends, so that none follows it. */
static struct exchange take_turn(struct llm *llm, struct call *call,
				 struct llm_reply *reply)
{
	struct exchange exchange =
		exchange_make(llm->http, &llm->provider, call->path,
			      buf_str(&call->sent), reply);
	struct llm_usage cost = cost_of(call, &exchange, reply->body);
	struct pass *pass = &call->pass;
	bool is_late = !llm->provider.is_public &&
		       clock_seconds() - pass->left_at >
			       llm_settings.timeout * LATE_SHARE;

	pass->pause = exchange.kind == FAILURE_BUSY && exchange.asked_wait >= 0
			      ? exchange.asked_wait
			      : exchange.rest;
	/* Not final while there is another way of asking. */
	if (exchange.quirks & ~call->quirks)
		exchange.kind = FAILURE_REJECTED;
	if (failure_may_pass(exchange.kind) &&
	    exchange.asked_wait > LONGEST_WAIT) {
		buf_printf(&reply->error, " (it asks us to wait %.0f seconds)",
			   exchange.asked_wait);
		exchange.kind = FAILURE_CREDIT;
	}
	if (outcomes[exchange.kind] == LLM_STOPPED)
		gate_shut(llm->gate, buf_cstr(&reply->error));
	pass->answered = !exchange.kind;
	pass->pushed_back = exchange.kind == FAILURE_BUSY ||
			    exchange.timed_out || (pass->answered && is_late);

	long answered = gate_leave(llm->gate, pass, cost);

	/* While others get through, a rate limit is only a wait for a turn. */
	if (exchange.kind == FAILURE_BUSY && answered > call->answered)
		call->tries = 0;
	if (!(exchange.quirks & ~call->quirks))
		call->answered = answered;
	llm_usage_add(&reply->usage, cost);
	return exchange;
}

/* False where there is to be no other try. */
static bool plan_retry(struct call *call, const struct exchange *exchange)
{
	double first =
		exchange->kind == FAILURE_BUSY ? BACKOFF_BUSY : BACKOFF_PASSING;
	double wait = exchange->asked_wait >= 0
			      ? exchange->asked_wait
			      : wait_backoff(first, call->tries);

	if (exchange->quirks & ~call->quirks) {
		call->quirks |= exchange->quirks;
		return true;
	}
	call->pass.not_before = clock_seconds() + wait;
	return failure_may_pass(exchange->kind) &&
	       call->tries++ < llm_settings.retries;
}

static enum llm_outcome conclude(struct llm *llm, const struct call *call,
				 enum failure_kind kind,
				 struct llm_reply *reply)
{
	if (!kind) {
		/* Only now do we know that the complaint meant what we took. */
		llm->quirks |= call->quirks;
		llm->failed_in_a_row = 0;
	}
	if (failure_may_pass(kind) &&
	    ++llm->failed_in_a_row >= MAX_FAILED_IN_A_ROW)
		gate_shut(llm->gate, buf_cstr(&reply->error));
	return outcomes[kind];
}

static enum llm_outcome make_call(struct llm *llm, struct call *call,
				  struct llm_reply *reply)
{
	for (;;) {
		call->quirks |= llm->quirks;
		write_body(call);

		const char *cause = gate_enter(llm->gate, &call->pass);

		if (cause) {
			reply->error.len = 0;
			buf_puts(&reply->error, cause);
			return LLM_STOPPED;
		}
		if (llm_settings.dry_run) {
			reply->usage = input_only(call);
			gate_leave(llm->gate, &call->pass, reply->usage);
			return LLM_DRY_RUN;
		}

		struct exchange exchange = take_turn(llm, call, reply);

		if (!plan_retry(call, &exchange))
			return conclude(llm, call, exchange.kind, reply);
	}
}

bool llm_send(struct llm *llm, const char *path, jv body,
	      struct llm_reply *reply)
{
	struct call call = {path, body};

	llm_reply_release(reply);
	if (llm->provider.unusable && !llm_settings.dry_run)
		gate_shut(llm->gate, llm->provider.unusable);
	reply->outcome = make_call(llm, &call, reply);
	buf_release(&call.sent);
	jv_free(body);
	return reply->outcome == LLM_OK;
}
