#include "stats/calibration.h"

#include <math.h>

#include "stats/sample.h"

static struct panel *panel_of(struct calibration *calibration, size_t group,
			      enum dimension dimension)
{
	size_t index = group * DIMENSION_COUNT + dimension;

	while (calibration->panels.len <= index)
		vec_push(&calibration->panels, (struct panel){0});
	return &calibration->panels.at[index];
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
	ballots_add(ballots, vote);
	return true;
}

void calibration_add(struct calibration *calibration, struct record *record,
		     const struct pair *pair)
{
	size_t group = grouping_add(&calibration->grouping, record);
	struct label human = labels_or_own(calibration->labels, pair);
	struct label other = labels_find(calibration->other_judge, pair);
	struct place place = sample_place(record, pair);
	bool is_sample = place.drawn || calibration->labels;

	for (enum dimension d = 0; d < DIMENSION_COUNT; d++) {
		const struct answer *answer = pair_answer(pair, d);
		struct panel *panel = panel_of(calibration, group, d);
		struct vote vote = {answer->score == 1 ? BY_JUDGE : 0U,
				    place.stratum, place.weight,
				    isnan(answer->p) ? INFINITY : answer->p, 1};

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

struct agreement calibration_result(struct calibration *calibration,
				    size_t group, enum dimension dimension,
				    enum reference reference)
{
	struct panel *panel = panel_of(calibration, group, dimension);
	struct agreement result = agreement_of(&panel->against[reference]);
	struct agreement three_way = agreement_of(&panel->three_way);

	for (enum measure m = MEASURE_RIVAL_BALANCED_ACCURACY;
	     m < MEASURE_COUNT; m++)
		result.measures[m] = reference == REFERENCE_HUMAN
					     ? three_way.measures[m]
					     : ESTIMATE_NONE;
	if (result.n && !result.estimable) {
		char *name = grouping_name(&calibration->grouping, group, ", ");

		diag_note("%s%s: counts only, since a common verdict has no "
			  "label; draw the pairs with --sample",
			  name, dimension_name(dimension));
		free(name);
	}
	return result;
}
