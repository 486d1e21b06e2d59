#include "judge/probes.h"

#include <math.h>

#include "judge/probes.inc"
#include "model/vector.h"

#define WIDTH (COUNT(support_probe) - 1)

/* The last weight is the bias. */
static double apply(const float *probe, const float *state)
{
	return vector_dot(probe, state, WIDTH) + probe[WIDTH];
}

bool probes_read(const struct token_states *states, struct probed *probed)
{
	if (!states->count || states->width != WIDTH ||
	    strcmp(states->model.hex, PROBED_MODEL) != 0)
		return false;
	*probed = (struct probed){.worst_error = -INFINITY};
	for (size_t i = 0; i < states->count; i++) {
		const float *state = states->rows + i * WIDTH;
		double error = apply(error_probe, state);

		probed->support += apply(support_probe, state);
		probed->topic += apply(topic_probe, state);
		probed->mean_error += error;
		if (error > probed->worst_error) {
			probed->worst_error = error;
			probed->worst_token = i;
		}
	}
	probed->support /= (double)states->count;
	probed->topic /= (double)states->count;
	probed->mean_error /= (double)states->count;
	return true;
}

const char *probes_identity(void)
{
	return PROBES_DIGEST;
}
