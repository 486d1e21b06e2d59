#include "judge/judgment.h"

#include <math.h>

#include "core/json.h"

#define PLACES 4

void authors_add(struct str authors, struct buf *out)
{
	struct buf scratch = {0};
	size_t count = 0;

	for (struct scan scan = scan_begin(authors); scan_next(&scan);) {
		buf_puts(out, count++ ? ", " : "");
		buf_add(out, scan_string(scan.value, &scratch));
	}
	buf_release(&scratch);
}

void judgment_release(struct judgment *judgment)
{
	buf_release(&judgment->relevant_reason);
	buf_release(&judgment->reason);
	buf_release(&judgment->extra);
	vec_release(&judgment->evidence);
	*judgment = JUDGMENT_INIT;
}

static jv score_json(int score)
{
	return score == SCORE_NULL ? jv_null() : jv_number(score);
}

static jv probability_json(double p)
{
	return isnan(p) ? jv_invalid() : json_of_rounded(p, PLACES);
}

jv judgment_relevance_json(const struct judgment *judgment)
{
	struct buf reason = judgment->relevant_reason.len
				    ? judgment->relevant_reason
				    : judgment->reason;

	return JSON_OBJECT({"score", score_json(judgment->relevant)},
			   {"p", probability_json(judgment->relevant_p)},
			   {"reason", json_of_str(buf_str(&reason))});
}

jv judgment_fact_json(const struct judgment *judgment)
{
	jv evidence = jv_array();

	for (size_t i = 0; i < judgment->evidence.len; i++)
		json_append(&evidence, json_of_str(judgment->evidence.at[i]));

	jv fact = JSON_OBJECT(
		{"score", score_json(verdict_score(judgment->verdict))},
		{"verdict", jv_string(verdict_name(judgment->verdict))},
		{"p", probability_json(judgment->p)}, {"evidence", evidence},
		{"reason", json_of_str(buf_str(&judgment->reason))},
		{"rubric", json_of_given(judgment->rubric)});

	if (!judgment->extra.len)
		return fact;
	return jv_object_merge(fact, json_parse(buf_str(&judgment->extra)));
}
