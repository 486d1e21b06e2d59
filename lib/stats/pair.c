#include "stats/pair.h"

#include <math.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/scan.h"

enum field {
	FIELD_ATTRIBUTION,
	FIELD_CLAIM,
	FIELD_FACT,
	FIELD_HUMAN,
	FIELD_ID,
	FIELD_JOINT,
	FIELD_LINK,
	FIELD_META,
	FIELD_MISMATCH,
	FIELD_RELEVANCE,
	FIELD_REPORT,
	FIELD_REPORT_KEY,
	FIELD_SEEN,
	FIELD_SENTENCE,
	FIELD_SIBLINGS,
	FIELD_SOURCE,
	FIELD_URL,
	FIELD_USAGE,
	FIELD_COUNT,
};

#define NAME(literal)                                                          \
	{                                                                      \
		literal, sizeof(literal) - 1                                   \
	}

static const struct str field_names[FIELD_COUNT] = {
	[FIELD_ATTRIBUTION] = NAME("attribution"),
	[FIELD_CLAIM] = NAME("claim"),
	[FIELD_FACT] = NAME("fact"),
	[FIELD_HUMAN] = NAME("human"),
	[FIELD_ID] = NAME("id"),
	[FIELD_JOINT] = NAME("joint"),
	[FIELD_LINK] = NAME("link"),
	[FIELD_META] = NAME("meta"),
	[FIELD_MISMATCH] = NAME("mismatch"),
	[FIELD_RELEVANCE] = NAME("relevance"),
	[FIELD_REPORT] = NAME("report"),
	[FIELD_REPORT_KEY] = NAME("report_key"),
	[FIELD_SEEN] = NAME("seen"),
	[FIELD_SENTENCE] = NAME("sentence"),
	[FIELD_SIBLINGS] = NAME("siblings"),
	[FIELD_SOURCE] = NAME("source"),
	[FIELD_URL] = NAME("url"),
	[FIELD_USAGE] = NAME("usage"),
};

struct reader {
	struct record *record;
	struct str raw[FIELD_COUNT];
	struct buf scratch;
	bool failed;
};

const char *dimension_name(enum dimension dimension)
{
	return dimension == DIMENSION_FACT ? "fact" : "relevance";
}

const char *tokens_name(enum tokens kind)
{
	return kind == TOKENS_INPUT ? "input_tokens" : "output_tokens";
}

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
	static const struct {
		int score;
		const char *words;
	} spellings[] = {
		{1, "1|true|yes|y|supported|relevant|pass"},
		{0, "0|false|no|n|unsupported|not supported|partial|"
		    "contradicted|absent|irrelevant|not relevant|off topic|"
		    "fail"},
		{SCORE_NULL, "|null|nan|na|n/a|#n/a|-|?|unsure|skip"},
	};

	word = str_trim(word);
	/* A column formatted with decimals holds "1.00" or "1,00". */
	if (str_at(word, 1) == '.' || str_at(word, 1) == ',') {
		while (word.len > 2 && str_ends(word, "0"))
			word.len--;
		word.len -= word.len == 2;
	}
	for (size_t i = 0; i < COUNT(spellings); i++) {
		for (struct str rest = str_of(spellings[i].words); rest.len;) {
			if (str_equal_nocase(word, str_cut(&rest, '|'))) {
				*score = spellings[i].score;
				return true;
			}
		}
	}
	return false;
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

/* A walk over a field, which finds nothing unless that is an object. */
static struct scan members_of(struct reader *reader, enum field field)
{
	struct str raw = reader->raw[field];

	if (str_at(raw, 0) == '{')
		return scan_begin(raw);
	if (is_given(raw) &&
	    !record_expect(reader->record, field_names[field].ptr,
			   JV_KIND_OBJECT))
		reader->failed = true;
	return (struct scan){.error = "no object"};
}

static int read_score(struct reader *reader, struct str raw, enum field field,
		      const char *member)
{
	int score = SCORE_NULL;

	if (str_is(raw, "1") || str_is(raw, "true"))
		return 1;
	if (str_is(raw, "0") || str_is(raw, "false"))
		return 0;
	if (is_given(raw) &&
	    !score_parse(*raw.ptr == '"' ? text_of(reader, raw) : raw,
			 &score)) {
		record_fail(reader->record,
			    "wrong value for '%s.%s': expected 1, 0 or null, "
			    "found %.*s",
			    field_names[field].ptr, member,
			    STR_ARG(str_slice(raw, 0, 40)));
		reader->failed = true;
	}
	return score;
}

static struct answer read_answer(struct reader *reader, enum field field)
{
	struct answer answer = {.p = NAN};
	struct str score = {0};

	for (struct scan scan = members_of(reader, field); scan_next(&scan);) {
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
	bool checked = is_given(reader->raw[FIELD_LINK]);
	struct str works = {0};

	for (struct scan scan =
		     members_of(reader, checked ? FIELD_LINK : FIELD_SOURCE);
	     scan_next(&scan);) {
		struct str key = text_of(reader, scan.key);

		if (str_is(key, "state"))
			pair->state =
				state_from_name(text_of(reader, scan.value));
		else if (str_is(key, "works"))
			works = scan.value;
	}
	pair->works = read_score(reader, works, FIELD_LINK, "works");
}

static struct label read_label(struct reader *reader)
{
	struct label label = LABEL_NONE;

	for (struct scan scan = members_of(reader, FIELD_HUMAN);
	     scan_next(&scan);)
		for (enum dimension d = 0; d < DIMENSION_COUNT; d++)
			if (scan_key_is(scan.key, str_of(dimension_name(d))))
				label.score[d] = read_score(reader, scan.value,
							    FIELD_HUMAN,
							    dimension_name(d));
	return label;
}

static void read_tokens(struct str usage, struct pair *pair)
{
	for (enum tokens kind = 0; kind < TOKENS_COUNT; kind++)
		number_parse(scan_path(usage, str_of(tokens_name(kind))),
			     &pair->tokens[kind]);
}

/* The same for "1" and 1, and however a string is escaped. */
static uint64_t hash_value(struct reader *reader, struct str raw)
{
	if (!is_given(raw))
		return 0;
	return stable_hash(*raw.ptr == '"' ? text_of(reader, raw) : raw);
}

static void identify(struct reader *reader, struct pair *pair)
{
	double ordinal;

	pair->question = hash_value(reader, reader->raw[FIELD_REPORT]);
	pair->report = hash_value(reader, reader->raw[FIELD_REPORT_KEY]);
	if (!pair->report && pair->question)
		pair->report = pair->question * 31 +
			       hash_value(reader, reader->raw[FIELD_META]);

	if (number_parse(reader->raw[FIELD_SENTENCE], &ordinal) &&
	    fabs(ordinal) < 1e15)
		pair->sentence = (uint64_t)(int64_t)ordinal;
	else if (is_given(reader->raw[FIELD_CLAIM]))
		pair->sentence = hash_value(reader, reader->raw[FIELD_CLAIM]);
	else if (pair->id.len)
		pair->sentence = stable_hash(pair->id);
	else
		pair->sentence = stable_hash(str_of(reader->record->file)) +
				 reader->record->line;
}

/* A string that lasts as long as the record. A number is its digits. */
static struct str lasting_text(struct reader *reader, enum field field)
{
	struct str raw = reader->raw[field], text = text_of(reader, raw);

	if (text.ptr && text.ptr == reader->scratch.ptr)
		return record_string(reader->record, field_names[field].ptr);
	return scan_kind(raw) == JV_KIND_NUMBER ? raw : text;
}

static void find_fields(struct reader *reader)
{
	const struct record *record = reader->record;

	for (size_t i = 0; i < record->members.len; i++) {
		struct str key = text_of(reader, record->members.at[i].key);

		for (enum field field = 0; field < FIELD_COUNT; field++) {
			if (str_at(key, 0) == *field_names[field].ptr &&
			    str_equal(key, field_names[field])) {
				reader->raw[field] =
					record->members.at[i].value;
				break;
			}
		}
	}
}

static void read_citation(struct reader *reader, struct pair *pair)
{
	struct str attribution = reader->raw[FIELD_ATTRIBUTION];
	struct str mismatch = reader->raw[FIELD_MISMATCH];
	double siblings = 1;

	number_parse(reader->raw[FIELD_SIBLINGS], &siblings);
	pair->siblings = (size_t)MIN(MAX(siblings, 1), UINT32_MAX);
	pair->id = lasting_text(reader, FIELD_ID);
	pair->url = lasting_text(reader, FIELD_URL);
	pair->resolved = pair->url.len > 0;
	pair->inferred = is_given(attribution) &&
			 !str_is(text_of(reader, attribution), "direct");
	pair->unseen = str_is(reader->raw[FIELD_SEEN], "false");
	pair->mismatch = str_starts(mismatch, "[") &&
			 !str_is(str_trim(str_from(mismatch, 1)), "]");
}

bool pair_read(struct record *record, struct pair *pair)
{
	struct reader reader = {record};

	*pair = (struct pair){0};
	find_fields(&reader);
	read_citation(&reader, pair);
	identify(&reader, pair);
	read_link(&reader, pair);
	pair->fact = read_answer(&reader, FIELD_FACT);
	pair->relevance = read_answer(&reader, FIELD_RELEVANCE);
	pair->joint = read_answer(&reader, FIELD_JOINT);
	pair->human = read_label(&reader);
	read_tokens(reader.raw[FIELD_USAGE], pair);
	buf_release(&reader.scratch);
	return !reader.failed;
}

struct record *pair_next(struct input *input, struct pair *pair)
{
	struct record *record;

	while ((record = record_read(input)) &&
	       !(record_is(record, "pair") && pair_read(record, pair)))
		record_free(record);
	return record;
}
