#include "stats/partial.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "core/scan.h"
#include "stats/object.h"

#define VERSION 1
#define HEX_DIGITS 16
#define SLOTS_A_RECORD 4096

/* The members of a profile that follow its state and verdict, as stored. */
static const struct {
	size_t offset;
	uint8_t max;
} marks[] = {
	{offsetof(struct profile, works), MARK_PASS},
	{offsetof(struct profile, relevant), MARK_PASS},
	{offsetof(struct profile, dead), true},
	{offsetof(struct profile, inferred), true},
	{offsetof(struct profile, unseen), true},
	{offsetof(struct profile, mismatch), true},
	{offsetof(struct profile, judge[DIMENSION_FACT]), MARK_PASS},
	{offsetof(struct profile, judge[DIMENSION_RELEVANCE]), MARK_PASS},
	{offsetof(struct profile, human[DIMENSION_FACT]), MARK_PASS},
	{offsetof(struct profile, human[DIMENSION_RELEVANCE]), MARK_PASS},
};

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
	const struct keyset *set =
		report ? &report->sentences : &tally->groups.at[group].urls;

	for (size_t at = 0;; out = begin(tally, group, report)) {
		size_t end = MIN(at + SLOTS_A_RECORD, set->cap);

		object_raw(&out, report ? "sentences" : "urls", STR("\""));
		for (; at < end; at++)
			if (set->slots[at])
				buf_printf(&out, "%016" PRIx64, set->slots[at]);
		buf_putc(&out, '"');
		object_write(&out);
		if (at == set->cap)
			return;
	}
}

static void add_profiles(struct buf *out, const struct tally_report *report)
{
	object_raw(out, "pairs", STR("["));
	for (size_t i = 0; i < report->profile_count; i++) {
		const struct profile *profile = &report->profiles[i].profile;
		const uint8_t *bytes = (const uint8_t *)profile;

		buf_printf(out, "%s[%" PRIu32 ",\"%s\",\"%s\",\"", i ? "," : "",
			   report->profiles[i].count,
			   state_name(profile->state),
			   verdict_name(profile->verdict));
		for (size_t j = 0; j < COUNT(marks); j++)
			buf_putc(out, (char)('0' + bytes[marks[j].offset]));
		buf_puts(out, "\"]");
	}
	buf_putc(out, ']');
}

static void write_report(const struct tally *tally,
			 const struct tally_report *report)
{
	struct buf out = begin(tally, report->group, report);

	add_hash(&out, "question", report->question);
	object_flag(&out, "recorded", report->recorded);
	object_flag(&out, "failed", report->failed);
	object_flag(&out, "resolved", report->resolved);
	for (enum cost cost = 0; cost < COST_COUNT; cost++)
		if (!isnan(report->costs[cost]))
			object_number(&out, cost_name(cost),
				      report->costs[cost]);
	add_profiles(&out, report);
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
		if (!read_hash(rest, &entry) || entry <= KEYSET_FLAGS)
			return false;
		keyset_add(set, entry);
	}
	return scan_kind(raw) == JV_KIND_STRING;
}

static bool merge_profile(struct tally_report *report, struct str row)
{
	struct scan scan = scan_begin(row);
	struct str count, state, verdict, digits;
	struct str *items[] = {&count, &state, &verdict, &digits};
	double number = 0;

	for (size_t i = 0; i < COUNT(items); i++) {
		if (!scan_next(&scan))
			return false;
		*items[i] = scan.value;
	}

	struct profile profile = {
		.state = (uint8_t)state_from_name(unquoted(state)),
		.verdict = (uint8_t)verdict_from_name(unquoted(verdict)),
	};

	for (size_t i = 0; i < COUNT(marks); i++) {
		uint8_t mark = (uint8_t)(str_at(unquoted(digits), i) - '0');

		if (mark > marks[i].max)
			return false;
		((uint8_t *)&profile)[marks[i].offset] = mark;
	}
	if (!scan_number(count, &number) || number < 1 || number > UINT32_MAX)
		return false;
	tally_count(report, profile, (uint32_t)number);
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
	report->recorded |= record_kind(record, "recorded") == JV_KIND_TRUE;
	report->failed |= record_kind(record, "failed") == JV_KIND_TRUE;
	report->resolved |= record_kind(record, "resolved") == JV_KIND_TRUE;
	for (enum cost cost = 0; cost < COST_COUNT; cost++)
		report->costs[cost] =
			fmax(report->costs[cost],
			     record_number(record, cost_name(cost), NAN));
	for (struct scan scan = scan_begin(record_raw(record, "pairs"));
	     scan_next(&scan);)
		if (!merge_profile(report, scan.value))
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
