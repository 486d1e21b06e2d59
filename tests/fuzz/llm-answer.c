/* A model's answer, then a line break, then the source that it quotes. */
#include "judge/answer.h"
#include "judge/quotes.h"
#include "llm/failure.h"

#include "fuzz.h"

static void check_inside(struct str part, struct str whole)
{
	assert(!part.len || (part.ptr >= whole.ptr &&
			     part.ptr + part.len <= whole.ptr + whole.len));
}

void fuzz(struct str source)
{
	/* As records and jv's strings are. */
	source.len = utf8_valid_prefix(source);

	struct str text = str_cut(&source, '\n');
	struct question question = {.claim = STR("A claim."), .source = source};
	struct judgment judgment = JUDGMENT_INIT;
	struct quotable quotable;
	jv answer = answer_parse(text);

	answer_read(answer, TASK_BOTH, &question, FLAW_STRAY_QUOTE, &judgment);
	assert(judgment.verdict != VERDICT_SUPPORTED || judgment.evidence.len);
	for (size_t i = 0; i < judgment.evidence.len; i++)
		check_inside(judgment.evidence.at[i], source);
	judgment_release(&judgment);

	quotable_init(&quotable, source);
	check_inside(quotable_find(&quotable, text), source);
	quotable_release(&quotable);

	failure_of(200, answer);
	failure_of(400, answer);
	jv_free(answer);
}
