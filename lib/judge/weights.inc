static const struct weights plain_weights = {
	.covered = {.bias = -1.5, .entailment = 0.25, .in_premise = 3, .missing = -0.4},
	.faithful = {.bias = 3, .contradiction = -0.5, .figure_missing = -4, .figure_rival = -4},
};
static const struct weights ideograph_weights = {
	.covered = {.bias = -1.5, .entailment = 0.25, .in_premise = 3, .missing = -0.4},
	.faithful = {.bias = 3, .contradiction = -0.5, .figure_missing = -4, .figure_rival = -4},
};
static const struct features relevance_weights = {.bias = -2, .in_source = 7};
static const struct weights probed_weights;
