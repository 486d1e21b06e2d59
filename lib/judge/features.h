/*
 * What the embedded judge measures about a pair. tests/fit/fit.py weighs them
 * by name and writes weights.inc, so run it after any change to one.
 */
#ifndef CITE_JUDGE_FEATURES_H
#define CITE_JUDGE_FEATURES_H

#define FEATURES(X)                                                            \
	X(bias)                                                                \
	X(entailment)                                                          \
	X(entailed)                                                            \
	X(contradiction)                                                       \
	X(contradicted)                                                        \
	X(in_source)                                                           \
	X(in_premise)                                                          \
	X(in_sentence)                                                         \
	X(pairs_in_premise)                                                    \
	X(length)                                                              \
	X(missing)                                                             \
	X(missing_new)                                                         \
	X(missing_run)                                                         \
	X(worst_clause)                                                        \
	X(absolute_missing)                                                    \
	X(context_in_source)                                                   \
	X(figure_missing)                                                      \
	X(year_missing)                                                        \
	X(given_figure_missing)                                                \
	X(count_missing)                                                       \
	X(figure_rival)                                                        \
	X(figure_adrift)                                                       \
	X(name_missing)                                                        \
	X(given_name_missing)                                                  \
	X(name_incomplete)                                                     \
	X(name_rival)                                                          \
	X(name_adrift)                                                         \
	X(rare_name_adrift)                                                    \
	X(name_split)                                                          \
	X(correction_gain)                                                     \
	X(correction_loss)                                                     \
	X(correction_holds)                                                    \
	X(replaced_lead)                                                       \
	X(opposite)                                                            \
	X(negation_added)                                                      \
	X(negation_dropped)

struct features {
#define X(name) double name;
	FEATURES(X)
#undef X
};

#endif
