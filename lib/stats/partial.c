#include "stats/partial.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "core/scan.h"
#include "stats/object.h"

#define VERSION 1
#define HEX_DIGITS 16
#define ENTRIES_A_RECORD 4096

static void add_hash(struct buf *out, const char *key, uint64_t hash)
{
	char digits[HEX_DIGITS + 1];

	snprintf(digits, sizeof(digits), "%016" PRIx64, hash);
	object_text(out, key, str_of(digits));
}

/* `report` is NULL for a record about the whole group. */
static struct buf begin(const struct tally *tally, size_t group,
			const struct tally_report *report)
{
	struct buf out = {0};

	object_text(&out, "type", STR("partial"));
	object_count(&out, "version", VERSION);
	grouping_add_member(&out, "group", &tally->grouping, group);
	if (report)
		add_hash(&out, "report", report->key);
	return out;
}

/* Ends a record with a set, which runs on into more records if it is large. */
static void write_with_set(struct buf out, const struct tally *tally,
			   size_t group, const struct tally_report *report)
{
	struct keyset_walk walk = keyset_walk(
		report ? &report->sentences : &tally->groups.at[group].urls);

	for (;; out = begin(tally, group, report)) {
		object_raw(&out, report ? "sentences" : "urls", STR("\""));
		for (int i = 0; i < ENTRIES_A_RECORD && keyset_next(&walk); i++)
			buf_printf(&out, "%016" PRIx64,
				   keyset_walk_entry(&walk));
		buf_putc(&out, '"');
		object_write(&out);
		if (walk.at == walk.end)
			return;
	}
}

static void add_profile(struct buf *out, struct profile_count pairs)
{
	struct profile is = pairs.profile;

	object_open_list(out, NULL);
	buf_printf(out, "%" PRIu32 ",\"%s\",\"%s\",\"%d%d%d%d%d%d%d%d%d%d\"",
		   pairs.count, state_name(is.state), verdict_name(is.verdict),
		   is.works, is.relevant, is.dead, is.inferred, is.unseen,
		   is.mismatch, is.judge_fact, is.judge_relevance,
		   is.human_fact, is.human_relevance);
	object_close_list(out);
}

static void write_report(const struct tally *tally,
			 const struct tally_report *report)
{
	struct buf out = begin(tally, report->group, report);

	add_hash(&out, "question", report->question);
	object_flag(&out, "recorded", report->records);
	object_flag(&out, "failed", report->failed);
	object_flag(&out, "resolved", report->resolved);
	for (enum cost cost = 0; cost < COST_COUNT; cost++)
		if (!isnan(report->costs[cost]))
			object_number(&out, cost_name(cost),
				      report->costs[cost]);
	object_open_list(&out, "pairs");
	for (size_t i = 0; i < report->profile_count; i++)
		add_profile(&out, report->profiles[i]);
	object_close_list(&out);
	write_with_set(out, tally, report->group, report);
}

void partial_write(const struct tally *tally)
{
	for (size_t group = 0; group < tally->groups.len; group++) {
		struct buf out = begin(tally, group, NULL);

		for (enum tokens kind = 0; kind < TOKENS_COUNT; kind++)
			object_number(
				&out, tokens_name(kind),
				tally->groups.at[group].judge_tokens[kind]);
		write_with_set(out, tally, group, NULL);
	}
	for (size_t i = 0; i < tally->reports.len; i++)
		write_report(tally, &tally->reports.at[i]);
}

/* A raw string that has no escapes, less its quotes. */
static struct str unquoted(struct str raw)
{
	return str_slice(raw, 1, raw.len - 1);
}

static bool read_hash(struct str digits, uint64_t *hash)
{
	*hash = 0;
	for (size_t i = 0; i < HEX_DIGITS; i++) {
		char c = str_at(digits, i);

		if (!ascii_is_digit(c) && (c < 'a' || c > 'f'))
			return false;
		*hash = *hash << 4 |
			(unsigned)(c <= '9' ? c - '0' : c - 'a' + 10);
	}
	return true;
}

static bool merge_set(struct keyset *set, struct str raw)
{
	uint64_t entry;

	for (struct str rest = unquoted(raw); rest.len;
	     rest = str_from(rest, HEX_DIGITS)) {
		if (!read_hash(rest, &entry) || !(entry & KEYSET_ALWAYS_SET))
			return false;
		keyset_add(set, entry);
	}
	return scan_kind(raw) == JV_KIND_STRING;
}

static struct str next_item(struct scan *list)
{
	return scan_next(list) ? list->value : STR("");
}

static bool merge_profile(struct tally_report *report, struct scan row)
{
	double count = 0;
	bool sound = scan_number(next_item(&row), &count);
	enum link_state state = state_from_name(unquoted(next_item(&row)));
	enum verdict verdict = verdict_from_name(unquoted(next_item(&row)));
	struct str digits = unquoted(next_item(&row));
	enum mark marks[10];

	for (size_t i = 0; i < COUNT(marks); i++) {
		marks[i] = (enum mark)(str_at(digits, i) - '0');
		sound &= marks[i] <= MARK_PASS;
	}
	if (!sound || count < 1 || count > UINT32_MAX)
		return false;
	tally_count(report,
		    (struct profile){state, verdict, marks[0], marks[1],
				     marks[2], marks[3], marks[4], marks[5],
				     marks[6], marks[7], marks[8], marks[9]},
		    (uint32_t)count);
	return true;
}

static bool merge_report(struct tally *tally, size_t group,
			 const struct record *record)
{
	uint64_t hash;

	if (!read_hash(unquoted(record_raw(record, "report")), &hash))
		return false;

	struct tally_report *report = tally_report(tally, group, hash);

	if (read_hash(unquoted(record_raw(record, "question")), &hash))
		report->question = hash;
	report->records += record_kind(record, "recorded") == JV_KIND_TRUE;
	report->failed |= record_kind(record, "failed") == JV_KIND_TRUE;
	report->resolved |= record_kind(record, "resolved") == JV_KIND_TRUE;
	for (enum cost cost = 0; cost < COST_COUNT; cost++)
		report->costs[cost] =
			fmax(report->costs[cost],
			     record_number(record, cost_name(cost), NAN));
	for (struct scan scan = scan_begin(record_raw(record, "pairs"));
	     scan_next(&scan);)
		if (!merge_profile(report, scan_begin(scan.value)))
			return false;
	return merge_set(&report->sentences, record_raw(record, "sentences"));
}

static bool merge_group(struct tally_group *group, const struct record *record)
{
	for (enum tokens kind = 0; kind < TOKENS_COUNT; kind++)
		group->judge_tokens[kind] +=
			record_number(record, tokens_name(kind), 0);
	return merge_set(&group->urls, record_raw(record, "urls"));
}

/* Ends the program where the shard was not grouped by one of our fields. */
static size_t find_group(struct grouping *grouping, const struct record *record)
{
	struct str values[GROUPING_MAX_FIELDS] = {0};

	for (size_t i = 0; i < grouping->field_count; i++) {
		for (struct scan scan = scan_begin(record_raw(record, "group"));
		     scan_next(&scan);)
			if (scan_key_is(scan.key, str_of(grouping->fields[i])))
				values[i] = scan.value;
		if (!values[i].len)
			diag_usage("%s:%zu: this shard was summarized without "
				   "--by %s",
				   record->file, record->line,
				   grouping->fields[i]);
	}
	return grouping_add_values(grouping, values);
}

void partial_merge(struct tally *tally, const struct record *record)
{
	if (record_number(record, "version", 0) != VERSION) {
		record_fail(record, "a partial summary of a version that this "
				    "release cannot read");
		return;
	}

	size_t group = find_group(&tally->grouping, record);

	if (record_has(record, "report")
		    ? !merge_report(tally, group, record)
		    : !merge_group(tally_group(tally, group), record))
		record_fail(record, "a damaged partial summary");
}
