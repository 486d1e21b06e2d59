/* A claim, its context and its source, a line each: all but the model. */
#include <assert.h>

#include "core/utf8.h"
#include "judge/verdict.h"
#include "text/language.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct str text = {(const char *)data, size};
	struct judgment judgment = JUDGMENT_INIT;
	struct question question = {0};
	struct comparison comparison;

	text.len = utf8_valid_prefix(text);
	question.claim = str_trim(str_cut(&text, '\n'));
	question.context = question.reference = str_cut(&text, '\n');
	question.source = text;
	if (!question.claim.len || !str_trim(text).len)
		return 0;
	comparison_init(&comparison, &question);
	comparison.features.contradiction = size % 2 ? 5 : -5;
	verdict_reach(&comparison,
		      (struct languages){language_of(question.claim),
					 language_of(text)},
		      &judgment);
	for (size_t i = 0; i < judgment.evidence.len; i++)
		assert(str_find(text, judgment.evidence.at[i]) != NOT_FOUND);
	assert(utf8_valid_prefix(buf_str(&judgment.reason)) ==
	       judgment.reason.len);
	judgment_release(&judgment);
	comparison_release(&comparison);
	return 0;
}
