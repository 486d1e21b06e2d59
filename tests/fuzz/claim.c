/* A claim, its context and its source, a line each: all but the model. */
#include "judge/verdict.h"
#include "text/language.h"

#include "fuzz.h"

void fuzz(struct str text)
{
	struct judgment judgment = JUDGMENT_INIT;
	struct question question = {0};
	struct comparison comparison;

	text.len = utf8_valid_prefix(text);
	question.claim = str_trim(str_cut(&text, '\n'));
	question.context = question.reference = str_cut(&text, '\n');
	question.source = text;
	if (!question.claim.len || !str_trim(text).len)
		return;
	comparison_init(&comparison, &question);
	comparison.features.contradiction = text.len % 2 ? 5 : -5;
	verdict_reach(&comparison,
		      (struct languages){language_of(question.claim),
					 language_of(text)},
		      &judgment);
	for (size_t i = 0; i < judgment.evidence.len; i++)
		assert(str_find(text, judgment.evidence.at[i]) != NOT_FOUND);
	check_utf8(buf_str(&judgment.reason));
	judgment_release(&judgment);
	comparison_release(&comparison);
}
