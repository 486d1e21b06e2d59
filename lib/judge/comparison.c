#include "judge/comparison.h"

#include <math.h>

#include "core/utf8.h"
#include "judge/claim.h"
#include "judge/details.h"

/* More text makes the model slower and no more accurate. */
#define PREMISE_BYTES 620
#define CLAUSE_WORDS 3
/* The fitted sets say nothing of longer claims. */
#define LONG_CLAIM_WORDS 30
#define MAX_SIDE_CHARACTERS 2000

bool comparison_source_has(const struct comparison *comparison, uint64_t key)
{
	return index_find(comparison->source, key) != INDEX_END ||
	       words_find(&comparison->heading, key) != NOT_FOUND;
}

bool comparison_sentence_has(const struct comparison *comparison,
			     uint32_t sentence, uint64_t key)
{
	const struct passage_index *source = comparison->source;
	const struct sentence *bounds = &source->sentences.at[sentence];

	for (uint32_t w = bounds->first_word; w < bounds->end_word; w++)
		if (source->words.at[w].key == key)
			return true;
	return false;
}

/* Those of `text` from byte `from` on, for the caller to release. */
static struct words content_words(struct str text, size_t from)
{
	struct words words = {0};
	size_t kept = 0;

	words_split(text, from, &words);
	for (size_t i = 0; i < words.len; i++)
		if (word_is_content(&words.at[i]))
			words.at[kept++] = words.at[i];
	words.len = kept;
	return words;
}

static void add_to_premise(struct buf *premise, struct str sentence)
{
	char last = str_at(buf_str(premise), premise->len - 1);

	if (premise->len)
		buf_puts(premise, ascii_is_alnum(last) ? ". " : " ");
	buf_add(premise, sentence);
}

/* Whether `text` has a word of the claim that the source's own text lacks. */
static bool adds_a_word(const struct comparison *comparison, struct str text)
{
	struct words words = content_words(text, 0);
	bool adds = false;

	for (size_t i = 0; i < words.len && !adds; i++) {
		uint64_t key = words.at[i].key;

		adds = words_find(&comparison->words, key) != NOT_FOUND &&
		       index_find(comparison->source, key) == INDEX_END;
	}
	vec_release(&words);
	return adds;
}

/* A page's headline, byline and date are often kept apart from its text. */
static void add_front_matter(struct comparison *comparison)
{
	const struct question *question = comparison->question;
	const struct {
		const char *label;
		struct str text;
	} lines[] = {
		{"", question->title},
		{"By ", buf_str(&comparison->authors)},
		{"Published ", question->date},
	};

	for (size_t i = 0; i < COUNT(lines); i++) {
		struct str text = utf8_head(lines[i].text, PREMISE_BYTES / 4);

		if (adds_a_word(comparison, text)) {
			add_to_premise(&comparison->premise,
				       str_of(lines[i].label));
			buf_add(&comparison->premise, text);
		}
	}
}

static void build_premise(struct comparison *comparison)
{
	const struct passage_index *source = comparison->source;
	const struct sentence_numbers *picked = &comparison->picked;
	struct str claim = comparison->question->claim;
	struct passage_query query = {buf_str(&comparison->statement),
				      comparison->question->context};
	/* A script whose characters take more bytes says more with each. */
	size_t room = PREMISE_BYTES * utf8_count(claim) / claim.len;

	room = MAX(room, PREMISE_BYTES * 2 / 5);
	passages_pick(source, &query, room, &comparison->picked);
	add_front_matter(comparison);

	bool whole = utf8_head(source->text, room).len == source->text.len;

	for (uint32_t s = 0; s < source->sentences.len; s++) {
		bool wanted = whole;

		for (size_t i = 0; i < picked->len; i++)
			wanted |= picked->at[i] == s;
		if (wanted)
			add_to_premise(&comparison->premise,
				       span_text(source->text,
						 source->sentences.at[s].span));
	}
}

static bool has_pair(const struct words *words, const struct word *pair)
{
	for (size_t i = 0; i + 1 < words->len; i++)
		if (words->at[i].key == pair[0].key &&
		    words->at[i + 1].key == pair[1].key)
			return true;
	return false;
}

/* A share that few words cannot push to either end. */
static double share(double part, double whole)
{
	return (part + 0.25) / (whole + 0.5);
}

static double count_in_source(const struct comparison *comparison,
			      const struct words *words)
{
	double found = 0;

	for (size_t i = 0; i < words->len; i++)
		found += comparison_source_has(comparison, words->at[i].key);
	return found;
}

static void measure_overlap(struct comparison *comparison,
			    const struct words *claim,
			    const struct words *premise)
{
	struct features *features = &comparison->features;
	double in_source = count_in_source(comparison, claim);
	double in_premise = 0, in_sentence = 0, pairs = 0;
	double count = (double)claim->len;

	for (size_t i = 0; i < claim->len; i++) {
		uint64_t key = claim->at[i].key;

		in_premise += words_find(premise, key) != NOT_FOUND;
		in_sentence += comparison_sentence_has(
			comparison, comparison->picked.at[0], key);
		pairs += i && has_pair(premise, &claim->at[i - 1]);
	}
	features->in_source = share(in_source, count);
	features->in_premise = share(in_premise, count);
	features->in_sentence = share(in_sentence, count);
	features->pairs_in_premise = share(pairs, MAX(count - 1, 0));
	features->length = log(1 + MIN(count, LONG_CLAIM_WORDS));
	features->missing = log(1 + count - in_source);
}

/* One unsupported clause in a long sentence hardly moves the shares. */
static void measure_gaps(struct comparison *comparison,
			 const struct words *premise)
{
	struct features *features = &comparison->features;
	const struct words *words = &comparison->words;
	struct str statement = buf_str(&comparison->statement);
	double run = 0, longest = 0, clause = 0, covered = 0;
	size_t run_start = 0;

	features->worst_clause = features->in_premise;
	for (size_t i = 0; i < words->len; i++) {
		const struct word *word = &words->at[i];
		bool found = words_find(premise, word->key) != NOT_FOUND;
		bool anywhere = comparison_source_has(comparison, word->key);

		if (word_is_content(word)) {
			clause++;
			covered += found ? 1 : anywhere ? 0.5 : 0;
			run_start = run > 0 ? run_start : word->start;
			run = anywhere ? 0 : run + 1;
		}
		if (run > longest) {
			longest = run;
			comparison->uncovered =
				str_slice(statement, run_start,
					  word->start + word->length);
		}
		if (clause >= CLAUSE_WORDS &&
		    (i + 1 == words->len || word[1].flags & WORD_AFTER_PAUSE ||
		     str_is(word_text(statement, word + 1), "and"))) {
			features->worst_clause = MIN(features->worst_clause,
						     share(covered, clause));
			clause = covered = 0;
		}
	}
	features->missing_run = log(1 + longest);
}

/* A sentence may leave its topic to a heading, or to the sentence before. */
static void measure_context(struct comparison *comparison)
{
	struct features *features = &comparison->features;
	struct str rest =
		utf8_head(comparison->question->context, MAX_SIDE_CHARACTERS);

	features->context_in_source =
		(count_in_source(comparison, &comparison->context) +
		 3 * features->in_source) /
		((double)comparison->context.len + 3);
	features->topic_in_source = features->in_sentence;
	while (rest.len) {
		struct words line = content_words(str_cut(&rest, '\n'), 0);
		double found = count_in_source(comparison, &line);

		features->topic_in_source = MAX(features->topic_in_source,
						found / ((double)line.len + 2));
		vec_release(&line);
	}
}

static void measure(struct comparison *comparison)
{
	struct words claim = content_words(buf_str(&comparison->statement), 0);
	struct words premise = content_words(buf_str(&comparison->premise), 0);

	comparison->features.bias = 1;
	measure_overlap(comparison, &claim, &premise);
	measure_gaps(comparison, &premise);
	measure_context(comparison);
	figures_compare(comparison);
	names_compare(comparison);
	polarity_compare(comparison);
	vec_release(&claim);
	vec_release(&premise);
}

/* What is said of one company is no evidence about another. */
static void look_for_subject(struct comparison *comparison, struct str subject)
{
	struct words words = content_words(subject, 0);

	if (words.len && count_in_source(comparison, &words) <= 0 &&
	    str_find_nocase(comparison->question->url,
			    word_text(subject, &words.at[0])) == NOT_FOUND) {
		comparison->features.subject_missing = 1;
		comparison->unfound = subject;
	}
	vec_release(&words);
}

void comparison_init(struct comparison *comparison,
		     const struct question *question)
{
	size_t context_size = utf8_count(question->context);
	struct str early = utf8_head(
		question->context,
		context_size - MIN(context_size, MAX_SIDE_CHARACTERS));
	*comparison = (struct comparison){
		.question = question,
		.source = passage_index_new(question->source),
	};
	authors_add(question->authors, &comparison->authors);

	struct str apart[] = {question->title, buf_str(&comparison->authors),
			      question->date, question->url};

	for (size_t i = 0; i < COUNT(apart); i++)
		words_split(utf8_head(apart[i], MAX_SIDE_CHARACTERS), 0,
			    &comparison->heading);
	comparison->context = content_words(question->context, early.len);

	struct str subject = claim_statement(question, comparison->source,
					     &comparison->statement);

	figures_respell(comparison);
	words_split(buf_str(&comparison->statement), 0, &comparison->words);
	build_premise(comparison);
	measure(comparison);
	look_for_subject(comparison, subject);
}

void comparison_release(struct comparison *comparison)
{
	passage_index_free(comparison->source);
	vec_release(&comparison->heading);
	vec_release(&comparison->context);
	vec_release(&comparison->words);
	vec_release(&comparison->picked);
	vec_release(&comparison->replaced);
	vec_release(&comparison->details);
	vec_release(&comparison->stated);
	buf_release(&comparison->authors);
	buf_release(&comparison->statement);
	buf_release(&comparison->premise);
}
