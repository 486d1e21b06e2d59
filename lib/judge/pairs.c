#include "judge/pairs.h"

#include <math.h>
#include <stdatomic.h>

#include "core/json.h"
#include "core/utf8.h"
#include "judge/mismatch.h"
#include "text/pattern.h"

struct pair_task {
	struct inquiry inquiry;
	const struct judging *judging;
	struct record *record;
	void (*done)(void *);
	void *argument;
};

/* Or else the user would take an old verdict for a second opinion. */
static void note_other_judge(const struct judging *judging,
			     struct record *record)
{
	static atomic_bool told;
	struct str judge = record_string(record, "judge");
	bool paper = str_is(record_string(record, "protocol"), "paper");

	if (judge.len &&
	    (paper != judging->paper ||
	     !str_starts_nocase(judge, judging->name)) &&
	    !atomic_exchange(&told, true))
		diag_note(
			"%s:%zu: verdicts of another judge or protocol, such "
			"as this one of %.*s, are kept; --force replaces them",
			record->file, record->line, STR_ARG(judge));
}

bool pair_needs_judging(const struct judging *judging, struct record *record)
{
	static atomic_bool told;

	if (!record_is(record, "pair"))
		return false;
	if (!record_has(record, "claim")) {
		if (!atomic_exchange(&told, true))
			diag_note("%s:%zu: pairs without a 'claim', such as "
				  "this, pass through unjudged",
				  record->file, record->line);
		return false;
	}

	enum verdict verdict =
		verdict_from_name(record_string(record, "fact.verdict"));

	if (judging->force || verdict == VERDICT_ERROR)
		return true;
	note_other_judge(judging, record);
	/* No judge has seen it, and it may have been given a text since. */
	if (verdict == VERDICT_UNREADABLE)
		return !record_has(record, "judge") &&
		       (!record_has(record, "source") ||
			record_string(record, "source.text").len);
	return verdict == VERDICT_UNKNOWN && !record_has(record, "fact.score");
}

struct question pair_question(const struct judging *judging,
			      struct record *record)
{
	struct question question = {
		.claim = str_trim(record_string(record, "claim")),
		.source = record_string(record, "source.text"),
		.url = record_string(record, "url"),
	};

	if (judging->paper) {
		question.source = utf8_head(question.source, PAPER_CHARACTERS);
		return question;
	}
	question.context = record_string(record, "context");
	question.row = record_string(record, "cell.row");
	question.column = record_string(record, "cell.column");
	question.title = record_string(record, "source.title");
	question.authors = record_raw(record, "source.authors");
	question.date = record_string(record, "source.date");
	question.reference = record_string(record, "reference");
	return question;
}

void judgment_allow_for(struct judgment *judgment, const char *unread)
{
	if (judgment->verdict != VERDICT_ABSENT &&
	    judgment->verdict != VERDICT_PARTIAL &&
	    judgment->verdict != VERDICT_UNSUPPORTED)
		return;
	judgment->verdict = VERDICT_UNREADABLE;
	judgment->p = NAN;
	judgment->reason.len = judgment->extra.len = 0;
	buf_printf(&judgment->reason,
		   "what we could read does not show it, but it may be in %s",
		   unread);
}

static const char *unread_part(struct str partial)
{
	return str_is(partial, "paywall")    ? "the part behind the paywall"
	       : str_is(partial, "abstract") ? "the text beyond the abstract"
					     : "the rest of the work";
}

static void set_or_delete(struct record *record, const char *key, jv value)
{
	if (jv_is_valid(value))
		record_set(record, key, value);
	else
		record_delete(record, key);
}

void pair_add_usage(struct record *record, const struct judgment *judgment)
{
	if (!judgment->rubric.len)
		return;

	jv earlier = record_get(record, "usage");
	struct llm_usage usage = llm_usage_of(earlier);

	llm_usage_add(&usage, judgment->usage);
	record_set(record, "usage", llm_usage_json(usage));
	jv_free(earlier);
}

static void write_judgment(const struct pair_task *task,
			   struct judgment *judgment)
{
	struct record *record = task->record;
	struct str partial = record_string(record, "source.partial");

	if (partial.len && !task->judging->paper)
		judgment_allow_for(judgment, unread_part(partial));
	record_set(record, "relevance", judgment_relevance_json(judgment));
	record_set(record, "fact", judgment_fact_json(judgment));
	set_or_delete(record, "judge", json_of_given(str_of(judgment->judge)));
	set_or_delete(record, "mismatch",
		      judgment->judge ? mismatch_find(record) : jv_invalid());
	set_or_delete(record, "protocol",
		      task->judging->paper ? jv_string("paper") : jv_invalid());
	record_delete(record, "joint");
	record_delete(record, "usage");
	pair_add_usage(record, judgment);
}

static void finish(struct inquiry *inquiry)
{
	struct pair_task *task = (struct pair_task *)inquiry;

	if (inquiry->judgment.verdict != VERDICT_UNKNOWN)
		write_judgment(task, &inquiry->judgment);
	judgment_release(&inquiry->judgment);
	task->done(task->argument);
	free(task);
}

/* Whether the text begins as the page does, for as far as the paper reads. */
static bool is_head_of_page(const struct record *record)
{
	struct scan spans = scan_begin(record_raw(record, "source.spans"));
	double start = 0, end = 0;

	/* A PDF has a span for each page, with a line break between them. */
	while (end < PAPER_CHARACTERS && scan_next(&spans)) {
		scan_number(scan_path(spans.value, STR("start")), &start);
		if (start > end + 1)
			return false;
		scan_number(scan_path(spans.value, STR("end")), &end);
	}
	return true;
}

static const char *find_fault(struct pair_task *task)
{
	struct record *record = task->record;
	const struct question *question = &task->inquiry.question;
	const char *fault = NULL;

	if (!record_expect(record, "claim", JV_KIND_STRING) ||
	    !record_expect(record, "context", JV_KIND_STRING) ||
	    !record_expect(record, "source", JV_KIND_OBJECT) ||
	    !record_expect(record, "source.text", JV_KIND_STRING))
		return "a field of the record has the wrong type";
	if (question->claim.len + question->row.len + question->column.len >
	    PAIR_MAX_CLAIM_BYTES)
		fault = "the claim is longer than the limit of 16 KiB";
	if (question->source.len > (size_t)PAIR_MAX_SOURCE_MIB << 20)
		fault = "the source is longer than the limit of 64 MiB";
	if (task->judging->paper && !is_head_of_page(record))
		fault = "the source is chosen passages, not the page's first "
			"characters; run cite-fetch --force --protocol paper";
	if (fault)
		record_fail(record, "%s", fault);
	return fault;
}

static const char *why_no_text(struct record *record)
{
	static atomic_bool told;
	enum link_state state =
		state_from_name(record_string(record, "source.state"));

	if (record_has(record, "source"))
		return state == STATE_UNKNOWN || state == STATE_OK ||
				       state == STATE_SUPPLIED
			       ? state_meaning(STATE_NO_TEXT)
			       : state_meaning(state);
	if (!atomic_exchange(&told, true))
		record_fail(record, "no 'source' to judge by; pipe the records "
				    "through cite-fetch first");
	return "the source has not been fetched";
}

static bool has_words(struct str text)
{
	static struct pattern letter = {"[\\p{L}\\p{N}]"};

	return pattern_find(&letter, text, 0, NULL);
}

/* Answers what needs no judge; false where one is needed. */
static bool settle(struct pair_task *task)
{
	struct judgment *judgment = &task->inquiry.judgment;
	const char *reason = find_fault(task);

	if (reason) {
		judgment->verdict = VERDICT_ERROR;
	} else if (!has_words(task->inquiry.question.claim)) {
		judgment->verdict = VERDICT_NOT_A_CLAIM;
		reason = "the claim has no words";
	} else if (!has_words(task->inquiry.question.source)) {
		judgment->verdict = VERDICT_UNREADABLE;
		reason = why_no_text(task->record);
	}
	buf_puts(&judgment->reason, reason);
	return reason;
}

void pair_judge(const struct judging *judging, struct record *record,
		void (*done)(void *), void *argument)
{
	struct pair_task *task = xcalloc(1, sizeof(*task));

	*task = (struct pair_task){
		{pair_question(judging, record), JUDGMENT_INIT, finish},
		judging,
		record,
		done,
		argument};
	if (settle(task))
		finish(&task->inquiry);
	else
		judging->judge->ask(judging->judge, &task->inquiry);
}
