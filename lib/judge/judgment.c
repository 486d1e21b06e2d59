#include "judge/judgment.h"

#include <math.h>

#include "core/json.h"
#include "core/scan.h"

#define PLACES 4

void question_add_authors(const struct question *question, struct buf *out)
{
	struct buf scratch = {0};
	size_t count = 0;

	for (struct scan scan = scan_begin(question->authors);
	     scan_next(&scan);) {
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

static jv with_score(int score)
{
	return JV_OBJECT(jv_string("score"),
			 score == SCORE_NULL ? jv_null() : jv_number(score));
}

static void set_probability(jv *object, double p)
{
	if (!isnan(p))
		json_set(object, "p", json_of_rounded(p, PLACES));
}

jv judgment_relevance_json(const struct judgment *judgment)
{
	jv relevance = with_score(judgment->relevant);
	const struct buf *reason = judgment->relevant_reason.len
					   ? &judgment->relevant_reason
					   : &judgment->reason;

	set_probability(&relevance, judgment->relevant_p);
	json_set(&relevance, "reason", json_of_str(buf_str(reason)));
	return relevance;
}

jv judgment_fact_json(const struct judgment *judgment)
{
	jv fact = with_score(verdict_score(judgment->verdict));
	jv evidence = jv_array();

	for (size_t i = 0; i < judgment->evidence.len; i++)
		evidence = jv_array_append(
			evidence, json_of_str(judgment->evidence.at[i]));
	json_set(&fact, "verdict", jv_string(verdict_name(judgment->verdict)));
	set_probability(&fact, judgment->p);
	json_set(&fact, "evidence", evidence);
	json_set(&fact, "reason", json_of_str(buf_str(&judgment->reason)));
	if (judgment->rubric.len)
		json_set(&fact, "rubric", json_of_str(judgment->rubric));
	if (judgment->extra.len)
		fact = jv_object_merge(fact,
				       json_parse(buf_str(&judgment->extra)));
	return fact;
}
