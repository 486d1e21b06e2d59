/*
 * Linear read-outs of the default model's token states. Its three classes
 * often pass over one wrong word in a long claim, but the state of that word
 * shows it. They are fitted by tests/fit/fit.py, and fit no other model.
 */
#ifndef CITE_JUDGE_PROBES_H
#define CITE_JUDGE_PROBES_H

#include "model/classifier.h"

/* In log odds. */
struct probed {
	double support;			/* that the claim is supported */
	double topic;			/* that the source is on its topic */
	double worst_error, mean_error; /* that a token is wrong */
	size_t worst_token;
};

/* False for the states of another model, or of no tokens. */
bool probes_read(const struct token_states *states, struct probed *probed);

/* Changes whenever the probes do. */
const char *probes_identity(void);

#endif
