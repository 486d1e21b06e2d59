#include "judge/joint.h"

#include <stdatomic.h>

/* The pairs of one sentence, or a record on its own. */
struct group {
	struct inquiry inquiry; /* of all its sources together */
	const struct judging *judging;
	struct stream *stream;
	VEC(struct record *) members;
	size_t siblings; /* how many make it whole; 0 where no joint is due */
	size_t bytes;
	bool stale; /* a member is judged anew, or has no joint verdict yet */
	atomic_size_t unfinished;

	struct buf sources;
	const char *unread; /* what else might have backed the claim */
};

static void release(struct group *group)
{
	for (size_t i = 0; i < group->members.len; i++)
		stream_finish(group->stream, group->members.at[i]);
	vec_release(&group->members);
	buf_release(&group->sources);
	judgment_release(&group->inquiry.judgment);
	free(group);
}

static void release_with(struct group *group, jv joint)
{
	for (size_t i = 0; i < group->members.len; i++)
		record_set(group->members.at[i], "joint", jv_copy(joint));
	jv_free(joint);
	release(group);
}

static void take_answer(struct inquiry *inquiry)
{
	struct group *group = (struct group *)inquiry;

	if (inquiry->judgment.verdict == VERDICT_UNKNOWN) {
		release(group);
		return;
	}
	pair_add_usage(group->members.at[0], &inquiry->judgment);
	if (group->unread)
		judgment_allow_for(&inquiry->judgment, group->unread);
	release_with(group, judgment_fact_json(&inquiry->judgment));
}

static enum verdict verdict_of(struct record *record)
{
	return verdict_from_name(record_string(record, "fact.verdict"));
}

/* The member whose own verdict stands for all, or NULL. */
static struct record *deciding_member(struct group *group)
{
	static const enum verdict deciding[] = {
		VERDICT_SUPPORTED, VERDICT_ERROR, VERDICT_NOT_A_CLAIM};

	for (size_t v = 0; v < COUNT(deciding); v++)
		for (size_t i = 0; i < group->members.len; i++)
			if (verdict_of(group->members.at[i]) == deciding[v])
				return group->members.at[i];
	return NULL;
}

static void gather_sources(struct group *group)
{
	for (size_t i = 0; i < group->members.len; i++) {
		struct record *member = group->members.at[i];
		struct str text = pair_question(group->judging, member).source;
		enum link_state state =
			state_from_name(record_string(member, "source.state"));

		if (verdict_of(member) == VERDICT_UNREADABLE &&
		    state_class(state) != LINK_DEAD)
			group->unread = "a source that we could not read";
		if (str_trim(text).len) {
			buf_add(&group->sources, text);
			buf_puts(&group->sources, "\n\n");
		}
	}
}

static void judge_jointly(struct group *group)
{
	struct record *first = group->members.at[0];
	struct record *deciding = deciding_member(group);
	struct judge *judge = group->judging->judge;

	if (!deciding)
		gather_sources(group);
	if (!group->sources.len) {
		release_with(group,
			     record_get(deciding ? deciding : first, "fact"));
		return;
	}

	struct question question = pair_question(group->judging, first);

	question.source = buf_str(&group->sources);
	question.title = question.authors = question.date = (struct str){0};
	group->inquiry = (struct inquiry){question, JUDGMENT_INIT, take_answer};
	judge->ask(judge, &group->inquiry);
}

/* Called for each member that is judged, and once when no more will join. */
static void step(void *argument)
{
	struct group *group = argument;

	if (--group->unfinished)
		return;
	if (!group->siblings || !group->stale)
		release(group);
	else if (group->members.len < group->siblings)
		release_with(group, jv_null());
	else
		judge_jointly(group);
}

static void group_add(struct group *group, struct record *record)
{
	enum verdict joint =
		verdict_from_name(record_string(record, "joint.verdict"));

	vec_push(&group->members, record);
	group->bytes += record->size;
	group->stale |= joint == VERDICT_UNKNOWN || joint == VERDICT_ERROR;
	if (pair_needs_judging(group->judging, record)) {
		group->stale = true;
		group->unfinished++;
		pair_judge(group->judging, record, step, group);
	}
}

static bool group_is_full(const struct group *group)
{
	return group->members.len >= group->siblings ||
	       group->members.len >= STREAM_WINDOW_RECORDS ||
	       group->bytes >= STREAM_WINDOW_BYTES;
}

/* Sets `key` to what a sentence's pairs share, and says how many they are. */
static size_t identify(struct record *record, struct buf *key)
{
	static const char *const shared[] = {"report_key", "report", "sentence",
					     "claim"};
	double siblings = record_number(record, "siblings", 0);

	key->len = 0;
	if (siblings < 2 || !record_is(record, "pair") ||
	    record_kind(record, "claim") != JV_KIND_STRING)
		return 0;
	for (size_t i = 0; i < COUNT(shared); i++) {
		buf_add(key, record_raw(record, shared[i]));
		buf_putc(key, ',');
	}
	return (size_t)MIN(siblings, 1e9);
}

void judge_stream(const struct judging *judging, struct stream *stream,
		  bool jointly)
{
	struct group *open = NULL;
	struct buf open_key = {0}, key = {0};

	for (struct record *record; (record = stream_next(stream));) {
		size_t siblings = jointly ? identify(record, &key) : 0;

		if (open && !str_equal(buf_str(&key), buf_str(&open_key))) {
			step(open);
			open = NULL;
		}
		if (!open) {
			open = xcalloc(1, sizeof(*open));
			*open = (struct group){.judging = judging,
					       .stream = stream,
					       .siblings = siblings,
					       .unfinished = 1};
			open_key.len = 0;
			buf_add(&open_key, buf_str(&key));
		}
		group_add(open, record);
		if (group_is_full(open)) {
			step(open);
			open = NULL;
		}
	}
	if (open)
		step(open);
	if (judging->judge->hurry)
		judging->judge->hurry(judging->judge);
	buf_release(&open_key);
	buf_release(&key);
}
