#include "stats/baseline.h"

#include "stats/keyset.h"

struct baseline {
	struct keyset
		findings; /* by pair id, with the earlier outcome's sign */
};

/* Keyset entries without flags. */
struct citation {
	uint64_t id, sentence;
};

static void find_findings(struct input *input, struct keyset *findings)
{
	VEC(struct citation) citations = {0};
	struct keyset sentences = {0};
	struct pair pair;

	for (struct record *record; (record = pair_next(input, &pair));
	     record_free(record)) {
		uint64_t sentence =
			keyset_entry(pair.report + pair.sentence, 0);

		keyset_add(&sentences, sentence | outcome_signs(&pair));
		if (pair.id.len)
			vec_push(&citations,
				 (struct citation){
					 keyset_entry(stable_hash(pair.id), 0),
					 sentence});
	}
	for (size_t i = 0; i < citations.len; i++) {
		enum outcome outcome = outcome_of(
			keyset_flags(&sentences, citations.at[i].sentence));

		if (outcome_is_finding(outcome))
			keyset_add(findings,
				   citations.at[i].id |
					   outcome_sign_earlier(outcome));
	}
	keyset_release(&sentences);
	vec_release(&citations);
}

struct baseline *baseline_read(const char *path)
{
	if (!path)
		return NULL;

	struct baseline *baseline = xcalloc(1, sizeof(*baseline));
	char *files[] = {(char *)path, NULL};
	struct input input;

	input_init(&input, files);
	find_findings(&input, &baseline->findings);
	input_release(&input);
	return baseline;
}

void baseline_free(struct baseline *baseline)
{
	if (baseline)
		keyset_release(&baseline->findings);
	free(baseline);
}

unsigned baseline_signs(const struct baseline *baseline,
			const struct pair *pair)
{
	if (!baseline || !pair->id.len)
		return 0;
	return keyset_flags(&baseline->findings,
			    keyset_entry(stable_hash(pair->id), 0));
}
