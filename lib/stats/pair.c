#include "stats/pair.h"

#include <math.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/scan.h"
#include "text/wordlist.h"

/* The raw values of a record's members. */
struct fields {
	struct str attribution, claim, fact, human, id, joint, link, meta;
	struct str mismatch, relevance, report, report_key, seen, sentence;
	struct str siblings, source, type, url, usage;
};

#define FIELD(name)                                                            \
	{                                                                      \
		{#name, sizeof(#name) - 1}, offsetof(struct fields, name)      \
	}

static const struct {
	struct str name;
	size_t offset;
} known_fields[] = {
	FIELD(attribution), FIELD(claim),    FIELD(fact),
	FIELD(human),	    FIELD(id),	     FIELD(joint),
	FIELD(link),	    FIELD(meta),     FIELD(mismatch),
	FIELD(relevance),   FIELD(report),   FIELD(report_key),
	FIELD(seen),	    FIELD(sentence), FIELD(siblings),
	FIELD(source),	    FIELD(type),     FIELD(url),
	FIELD(usage),
};

struct reader {
	struct record *record;
	struct pair *pair;
	struct fields raw;
	struct buf scratch;
};

uint64_t stable_hash(struct str text)
{
	return XXH3_64bits(text.ptr ? text.ptr : "", text.len);
}

bool pair_is_dead(const struct pair *pair)
{
	return state_class(pair->state) == LINK_DEAD &&
	       !(pair->fact.reviewed && pair->fact.score == 1);
}

bool score_parse(struct str word, int *score)
{
	static const char yes[] = "|true|yes|y|supported|relevant|pass|";
	static const char no[] =
		"|false|no|n|unsupported|not supported|partial|"
		"contradicted|absent|irrelevant|not relevant|off topic|fail|";
	static const char none[] = "|null|nan|na|n/a|#n/a|-|?|unsure|skip|";
	char digits[32] = {0}, *end;

	word = str_trim(word);
	/* A formatted column holds "1.00", "1,00" or "1E+00". */
	for (size_t i = 0; word.len < sizeof(digits) && i < word.len; i++)
		digits[i] = (char)(word.ptr[i] == ',' ? '.' : word.ptr[i]);

	double number = strtod(digits, &end);

	if (end > digits && !*end && (number == 0 || number == 1))
		*score = (int)number;
	else if (wordlist_has(yes, word) || wordlist_has(no, word))
		*score = wordlist_has(yes, word);
	else if (!word.len || wordlist_has(none, word))
		*score = SCORE_NULL;
	else
		return false;
	return true;
}

bool number_parse(struct str raw, double *number)
{
	if (str_at(raw, 0) != '"')
		return scan_number(raw, number);

	char *end;
	double value = strtod(raw.ptr + 1, &end);
	bool whole = end > raw.ptr + 1 && *end == '"' && isfinite(value);

	if (whole)
		*number = value;
	return whole;
}

static bool is_given(struct str raw)
{
	return raw.len && *raw.ptr != 'n' && *raw.ptr != 'N';
}

static struct str text_of(struct reader *reader, struct str raw)
{
	return scan_string(raw, &reader->scratch);
}

/* A string's text, or else the JSON. */
static struct str scalar_of(struct reader *reader, struct str raw)
{
	return *raw.ptr == '"' ? text_of(reader, raw) : raw;
}

/* A walk over a field, which finds nothing unless that is an object. */
static struct scan members_of(struct reader *reader, struct str raw,
			      const char *field)
{
	if (str_at(raw, 0) == '{')
		return scan_begin(raw);
	if (is_given(raw) &&
	    !record_expect(reader->record, field, JV_KIND_OBJECT))
		reader->pair->reading = READ_FAULT;
	return (struct scan){.error = "no object"};
}

static int read_score(struct reader *reader, struct str raw, const char *field,
		      const char *member)
{
	int score = SCORE_NULL;

	if (str_is(raw, "1") || str_is(raw, "true"))
		return 1;
	if (str_is(raw, "0") || str_is(raw, "false"))
		return 0;
	if (is_given(raw) && !score_parse(scalar_of(reader, raw), &score)) {
		record_fail(reader->record,
			    "wrong value for '%s.%s': expected 1, 0 or null, "
			    "found %.*s",
			    field, member, STR_ARG(str_slice(raw, 0, 40)));
		reader->pair->reading = READ_FAULT;
	}
	return score;
}

static struct answer read_answer(struct reader *reader, struct str raw,
				 const char *field)
{
	struct answer answer = {.p = NAN};
	struct str score = {0};

	for (struct scan scan = members_of(reader, raw, field);
	     scan_next(&scan);) {
		struct str key = text_of(reader, scan.key);

		if (str_is(key, "score"))
			score = scan.value;
		else if (str_is(key, "verdict"))
			answer.verdict =
				verdict_from_name(text_of(reader, scan.value));
		else if (str_is(key, "p"))
			number_parse(scan.value, &answer.p);
		else if (str_is(key, "sure"))
			answer.sure = str_is(scan.value, "true");
	}
	answer.score = score.len ? read_score(reader, score, field, "score")
				 : verdict_score(answer.verdict);
	if (answer.score != verdict_score(answer.verdict))
		answer.verdict = answer.score == 1   ? VERDICT_SUPPORTED
				 : answer.score == 0 ? VERDICT_UNSUPPORTED
						     : VERDICT_UNKNOWN;
	return answer;
}

static void read_link(struct reader *reader, struct pair *pair)
{
	struct scan scan =
		is_given(reader->raw.link)
			? members_of(reader, reader->raw.link, "link")
			: members_of(reader, reader->raw.source, "source");
	struct str works = {0};

	while (scan_next(&scan)) {
		struct str key = text_of(reader, scan.key);

		if (str_is(key, "state"))
			pair->state =
				state_from_name(text_of(reader, scan.value));
		else if (str_is(key, "works"))
			works = scan.value;
	}
	pair->works = read_score(reader, works, "link", "works");
}

static struct label read_label(struct reader *reader)
{
	struct label label = LABEL_NONE;

	for (struct scan scan = members_of(reader, reader->raw.human, "human");
	     scan_next(&scan);)
		for (enum dimension d = 0; d < DIMENSION_COUNT; d++)
			if (scan_key_is(scan.key, str_of(dimension_name(d))))
				label.score[d] =
					read_score(reader, scan.value, "human",
						   dimension_name(d));
	return label;
}

/* The same for "1" and 1, and however a string is escaped. */
static uint64_t hash_value(struct reader *reader, struct str raw)
{
	return is_given(raw) ? stable_hash(scalar_of(reader, raw)) : 0;
}

static void identify(struct reader *reader, struct pair *pair)
{
	const struct fields *raw = &reader->raw;
	double ordinal;

	pair->question = hash_value(reader, raw->report);
	pair->report = hash_value(reader, raw->report_key);
	if (!pair->report && pair->question)
		pair->report =
			pair->question * 31 + hash_value(reader, raw->meta);

	if (number_parse(raw->sentence, &ordinal) && fabs(ordinal) < 1e15)
		pair->sentence = (uint64_t)(int64_t)ordinal;
	else if (is_given(raw->claim))
		pair->sentence = hash_value(reader, raw->claim);
	else if (pair->id.len)
		pair->sentence = stable_hash(pair->id);
	else
		pair->sentence = stable_hash(str_of(reader->record->file)) +
				 reader->record->line;
}

/* A string that lasts as long as the record. A number is its digits. */
static struct str lasting_text(struct reader *reader, struct str raw,
			       const char *field)
{
	struct str text = text_of(reader, raw);

	if (text.ptr && text.ptr == reader->scratch.ptr)
		return record_string(reader->record, field);
	return scan_kind(raw) == JV_KIND_NUMBER ? raw : text;
}

static void read_values(struct reader *reader, struct pair *pair)
{
	const struct fields *raw = &reader->raw;
	double siblings = 1;

	number_parse(raw->siblings, &siblings);
	pair->siblings = (size_t)MIN(MAX(siblings, 1), UINT32_MAX);
	pair->id = lasting_text(reader, raw->id, "id");
	pair->url = lasting_text(reader, raw->url, "url");
	pair->inferred = is_given(raw->attribution) &&
			 !str_is(text_of(reader, raw->attribution), "direct");
	pair->unseen = str_is(raw->seen, "false");
	pair->mismatch = str_starts(raw->mismatch, "[") &&
			 !str_is(str_trim(str_from(raw->mismatch, 1)), "]");
	identify(reader, pair);
	read_link(reader, pair);
	pair->fact = read_answer(reader, raw->fact, "fact");
	pair->relevance = read_answer(reader, raw->relevance, "relevance");
	pair->joint = read_answer(reader, raw->joint, "joint");
	pair->human = read_label(reader);
	for (enum tokens kind = 0; kind < TOKENS_COUNT; kind++)
		number_parse(scan_path(raw->usage, str_of(tokens_name(kind))),
			     &pair->tokens[kind]);
}

static void take_member(struct reader *reader, struct member member)
{
	struct str key = text_of(reader, member.key);

	for (size_t i = 0; i < COUNT(known_fields); i++) {
		if (str_at(key, 0) == *known_fields[i].name.ptr &&
		    str_equal(key, known_fields[i].name)) {
			memcpy((char *)&reader->raw + known_fields[i].offset,
			       &member.value, sizeof(member.value));
			return;
		}
	}
}

static enum reading read_type(struct reader *reader)
{
	const struct fields *raw = &reader->raw;
	struct str type = text_of(reader, raw->type);

	if (is_given(raw->type))
		return str_is(type, "pair")	? READ_PAIR
		       : str_is(type, "report") ? READ_REPORT
						: READ_OTHER;
	if (raw->claim.len || raw->url.len || raw->source.len ||
	    raw->link.len || raw->fact.len || raw->relevance.len ||
	    raw->human.len)
		return READ_PAIR;
	record_fail(reader->record, "no claim, url or verdict; put reports "
				    "through cite-extract first");
	return READ_FAULT;
}

bool pair_read(struct record *record, struct pair *pair)
{
	struct reader reader = {record, pair};

	for (size_t i = 0; i < record->members.len; i++)
		take_member(&reader, record->members.at[i]);
	*pair = (struct pair){read_type(&reader)};
	if (pair->reading <= READ_REPORT)
		read_values(&reader, pair);
	buf_release(&reader.scratch);
	return pair->reading <= READ_REPORT;
}

struct record *pair_next(struct input *input, struct pair *pair)
{
	struct record *record;

	while ((record = record_read(input)) &&
	       !(pair_read(record, pair) && pair->reading == READ_PAIR))
		record_free(record);
	return record;
}
