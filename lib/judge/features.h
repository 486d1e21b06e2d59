/*
 * What the embedded judge measures about a pair. tests/fit/fit.py weighs them
 * by name, so run `make fit` after any change to one.
 */
#ifndef CITE_JUDGE_FEATURES_H
#define CITE_JUDGE_FEATURES_H

/* clang-format off */
#define FEATURES(X) \
	X(bias)              /* always 1 */ \
	/* From the model's classes. */ \
	X(entailment)        /* log odds */ \
	X(entailed)          /* the same, where positive */ \
	X(contradiction)     /* log odds */ \
	X(doubted_copy)      /* nearly a sentence of the source, yet not entailed */ \
	/* From the probes of its states; see inference.c. */ \
	X(support)           /* log odds */ \
	X(topic)             /* log odds */ \
	X(worst_error)       /* log odds that the worst token is wrong */ \
	X(likely_error)      /* the same, where it is not small */ \
	X(mean_error)        /* over all tokens */ \
	/* Shares of the claim's content words. */ \
	X(in_source) \
	X(in_premise) \
	X(in_sentence)       /* in the closest one */ \
	X(pairs_in_premise)  /* side by side there too */ \
	X(worst_clause)      /* of the clause that is covered least */ \
	X(context_in_source) /* of the context's words */ \
	X(topic_in_source)   /* of its best line, or of the claim */ \
	/* Logarithms of counts of them. */ \
	X(length) \
	X(missing) \
	X(missing_run)       /* the most in a row */ \
	/* Details, from 0 to 1; see details.h and contest.h. */ \
	X(figure_missing) \
	X(given_figure_missing) /* one that the context has too */ \
	X(count_missing)     /* a small bare number */ \
	X(figure_rival) \
	X(figure_adrift) \
	X(subject_missing)   /* the name from a label or a header */ \
	X(name_missing) \
	X(given_name_missing) \
	X(name_split)        /* its parts are there, but not together */ \
	X(name_rival) \
	X(name_adrift) \
	X(opposite) \
	X(negation_added) \
	X(negation_dropped) \
	X(hedge_dropped)
/* clang-format on */

struct features {
#define X(name) double name;
	FEATURES(X)
#undef X
};

#endif
