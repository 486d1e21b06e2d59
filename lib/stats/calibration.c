#include "stats/calibration.h"

#include "stats/sample.h"

void calibration_release(struct calibration *calibration)
{
	for (size_t i = 0; i < calibration->groups.len; i++) {
		for (size_t d = 0; d < DIMENSION_COUNT; d++) {
			struct panel *panel =
				&calibration->groups.at[i].panels[d];

			for (size_t r = 0; r < REFERENCE_COUNT; r++)
				vec_release(&panel->against[r].votes);
			vec_release(&panel->three_way.votes);
		}
	}
	vec_release(&calibration->groups);
	grouping_release(&calibration->grouping);
}

/* `vote` has the judge's part. Returns whether the reference has a score. */
static bool cast(struct ballots *ballots, struct vote vote, int reference,
		 bool is_sample)
{
	ballots->population[vote.stratum] += vote.weight;
	ballots->is_sample |= is_sample;
	if (reference == SCORE_NULL)
		return false;
	vote.cell |= reference ? BY_REFERENCE : 0U;
	vec_push(&ballots->votes, vote);
	return true;
}

void calibration_add(struct calibration *calibration, struct record *record,
		     const struct pair *pair)
{
	size_t group = grouping_add(&calibration->grouping, record);
	struct label human = labels_or_own(calibration->labels, pair);
	struct label other = labels_find(calibration->other_judge, pair->id);
	struct place place = sample_place(record, pair);
	bool is_sample = place.drawn || calibration->labels;

	while (calibration->groups.len <= group)
		vec_push(&calibration->groups, (struct calibration_group){0});
	for (enum dimension d = 0; d < DIMENSION_COUNT; d++) {
		const struct answer *answer = pair_answer(pair, d);
		struct panel *panel = &calibration->groups.at[group].panels[d];
		struct vote vote = {answer->score == 1 ? BY_JUDGE : 0U,
				    place.stratum, place.weight, answer->p};

		if (answer->score == SCORE_NULL)
			continue;
		calibration->left_out |= !is_sample && !label_is_given(human);
		calibration->votes[REFERENCE_HUMAN] +=
			cast(&panel->against[REFERENCE_HUMAN], vote,
			     human.score[d], is_sample);
		if (other.score[d] == SCORE_NULL)
			continue;
		calibration->votes[REFERENCE_OTHER_JUDGE] +=
			cast(&panel->against[REFERENCE_OTHER_JUDGE], vote,
			     other.score[d], false);
		vote.cell |= other.score[d] ? BY_RIVAL : 0U;
		cast(&panel->three_way, vote, human.score[d], is_sample);
	}
}
