#include "text/passages.h"

#include <math.h>

#include "core/utf8.h"

#define MAX_TERMS 64 /* the bits of a mask */
#define MAX_SIDE_WORDS 400
/* Only so many sentences are weighed again after each pick. */
#define SHORTLIST 200

#define CONTEXT_WEIGHT 0.06
#define HINT_WEIGHT 1.0
#define PHRASE_WEIGHT 0.35
#define NAME_WEIGHT 1.3
/* What a term is worth once a chosen sentence has it. */
#define COVERED_WEIGHT 0.35

/* How much of a sentence's score rubs off on the ones around it. */
struct style {
	double next_door, nearby, opening;
	double least_gain; /* as a share of the first pick's */
	bool skips_echoes;
};

static const struct style excerpt_style = {0.22, 0.10, 0.12, -1};
static const struct style lean_style = {0.05, 0.01, 0, 0.16, true};

struct candidate {
	uint32_t sentence;
	uint64_t terms;
	double bonus; /* what does not fade as terms are covered */
	double score;
};

struct ranking {
	const struct passage_index *index;
	const struct style *style;
	double weights[MAX_TERMS];
	struct candidate *candidates; /* by sentence until they are sorted */
	bool *taken;
	size_t room;
	struct sentence_numbers *picked;
};

static double rarity(const struct passage_index *index, uint64_t key)
{
	double uses = 0;

	index_each(word, index, key)
		uses++;
	return log(1 + ((double)index->sentences.len + 8) / (uses + 1));
}

/* Whether the word beside `i` in the query is beside `found` in the text. */
static bool continues_phrase(const struct passage_index *index, uint32_t found,
			     const struct words *query, size_t i)
{
	return (i && found &&
		query->at[i - 1].key == index->words.at[found - 1].key) ||
	       (i + 1 < query->len && found + 1 < index->words.len &&
		query->at[i + 1].key == index->words.at[found + 1].key);
}

/* Credits each sentence that has word `i`: by `term`, or else by `share`. */
static void credit(struct ranking *ranking, const struct words *query, size_t i,
		   size_t term, double share)
{
	const struct passage_index *index = ranking->index;
	double weight = share * rarity(index, query->at[i].key);
	uint32_t counted = INDEX_END, phrased = INDEX_END;

	if (i && query->at[i].flags & (WORD_CAPITAL | WORD_NUMBER))
		weight *= NAME_WEIGHT;
	if (term < MAX_TERMS)
		ranking->weights[term] = weight;
	index_each(word, index, query->at[i].key) {
		uint32_t sentence = index->postings[word].sentence;
		struct candidate *candidate = &ranking->candidates[sentence];

		if (term < MAX_TERMS)
			candidate->terms |= UINT64_C(1) << term;
		else if (sentence != counted)
			candidate->bonus += weight;
		counted = sentence;
		if (sentence != phrased &&
		    continues_phrase(index, word, query, i)) {
			candidate->bonus += PHRASE_WEIGHT * weight;
			phrased = sentence;
		}
	}
}

static void credit_text(struct ranking *ranking, struct str text, bool is_claim,
			double share)
{
	struct words words = {0};
	size_t terms = is_claim ? 0 : MAX_TERMS;

	words_split(text, 0, &words);
	words.len = MIN(words.len, MAX_SIDE_WORDS);
	for (size_t i = 0; i < words.len; i++) {
		uint64_t key = words.at[i].key;

		if (word_is_content(&words.at[i]) &&
		    words_find(&words, key) == i &&
		    index_find(ranking->index, key) != INDEX_END)
			credit(ranking, &words, i, terms++, share);
	}
	vec_release(&words);
}

static double gain(const struct ranking *ranking,
		   const struct candidate *candidate)
{
	const struct sentence *sentence =
		&ranking->index->sentences.at[candidate->sentence];
	double sum = candidate->bonus;

	for (uint64_t terms = candidate->terms; terms; terms &= terms - 1)
		sum += ranking->weights[__builtin_ctzll(terms)];
	/* A long sentence costs more room, and matches more by chance. */
	return sum / (1 + (double)span_length(sentence->span) / 700);
}

/* Evidence sits beside other evidence, and a page opens with who and when. */
static void spread_scores(struct ranking *ranking)
{
	const struct style *style = ranking->style;
	struct candidate *all = ranking->candidates;
	size_t count = ranking->index->sentences.len;
	double best = 0;

	for (size_t i = 0; i < count; i++) {
		all[i].sentence = (uint32_t)i;
		all[i].score = gain(ranking, &all[i]);
		best = MAX(best, all[i].score);
	}
	for (size_t i = 0; i < count; i++) {
		double adjacent = MAX(i ? all[i - 1].score : 0,
				      i + 1 < count ? all[i + 1].score : 0);
		double around = 0;

		for (size_t j = i - MIN(i, 5); j < MIN(count, i + 6); j++)
			around = MAX(around, all[j].score);
		all[i].bonus += style->next_door * adjacent +
				style->nearby * around +
				style->opening * best * 6 / ((double)i + 6);
	}
	for (size_t i = 0; i < count; i++)
		all[i].score = gain(ranking, &all[i]);
}

static int by_score(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	if (a->score != b->score)
		return a->score < b->score ? 1 : -1;
	return a->sentence < b->sentence ? -1 : 1;
}

static size_t cost(const struct ranking *ranking, uint32_t sentence)
{
	const struct passage_index *index = ranking->index;

	if (sentence == INDEX_END || ranking->taken[sentence])
		return 0;
	return 1 + utf8_count(span_text(index->text,
					index->sentences.at[sentence].span));
}

static bool take(struct ranking *ranking, uint32_t sentence)
{
	uint32_t both[] = {sentence,
			   ranking->index->sentences.at[sentence].header};
	size_t needed = cost(ranking, both[0]) + cost(ranking, both[1]);

	if (needed > ranking->room)
		return false;
	ranking->room -= needed;
	for (size_t i = 0; i < COUNT(both); i++) {
		if (both[i] != INDEX_END && !ranking->taken[both[i]]) {
			ranking->taken[both[i]] = true;
			vec_push(ranking->picked, both[i]);
		}
	}
	return true;
}

/* Whether all of `part`, which is more than a phrase, stands in `whole`. */
static bool is_within(const struct passage_index *index, uint32_t part,
		      uint32_t whole)
{
	const struct sentence *sentences = index->sentences.at;

	return sentences[part].end_word - sentences[part].first_word >= 4 &&
	       str_find(span_text(index->text, sentences[whole].span),
			span_text(index->text, sentences[part].span)) !=
		       NOT_FOUND;
}

/* A page repeats its title, with a few words around it that add no term. */
static bool is_echo(const struct ranking *ranking, size_t place)
{
	const struct candidate *all = ranking->candidates;
	uint32_t ours = all[place].sentence;

	for (size_t i = 0; i < MIN(place, SHORTLIST); i++) {
		uint32_t theirs = all[i].sentence;

		if (!(all[place].terms & ~all[i].terms) &&
		    ranking->taken[theirs] &&
		    (is_within(ranking->index, ours, theirs) ||
		     is_within(ranking->index, theirs, ours)))
			return true;
	}
	return false;
}

/* Each pick lowers the worth of its terms, so that the next adds new ones. */
static void pick_greedily(struct ranking *ranking)
{
	struct candidate *all = ranking->candidates;
	size_t count = ranking->index->sentences.len;
	size_t shortlist = MIN(count, SHORTLIST);

	qsort(all, count, sizeof(*all), by_score);

	double least = count ? all[0].score * ranking->style->least_gain : 0;

	for (size_t i = 0; i < count && ranking->room > 8; i++) {
		for (size_t j = i + 1; j < shortlist; j++) {
			if (by_score(&all[j], &all[i]) < 0) {
				struct candidate better = all[j];

				all[j] = all[i];
				all[i] = better;
			}
		}
		if (all[i].score < least)
			break;
		if ((ranking->style->skips_echoes && is_echo(ranking, i)) ||
		    !take(ranking, all[i].sentence) || i >= shortlist)
			continue;
		for (uint64_t terms = all[i].terms; terms; terms &= terms - 1)
			ranking->weights[__builtin_ctzll(terms)] *=
				COVERED_WEIGHT;
		for (size_t j = i + 1; j < shortlist; j++)
			all[j].score = gain(ranking, &all[j]);
	}
}

static void rank(const struct passage_index *index,
		 const struct passage_query *query, const struct style *style,
		 size_t max_chars, struct sentence_numbers *picked)
{
	size_t count = index->sentences.len;
	struct ranking ranking = {
		.index = index,
		.style = style,
		.candidates = xcalloc(count, sizeof(struct candidate)),
		.taken = xcalloc(count, sizeof(bool)),
		.room = max_chars + 1,
		.picked = picked,
	};

	picked->len = 0;
	credit_text(&ranking, query->claim, true, 1);
	credit_text(&ranking, query->context, false, CONTEXT_WEIGHT);
	credit_text(&ranking, query->hint, false, HINT_WEIGHT);
	spread_scores(&ranking);
	pick_greedily(&ranking);
	/* Where no sentence fits, the caller cuts the best one short. */
	if (!picked->len && count)
		vec_push(picked, ranking.candidates[0].sentence);
	free(ranking.candidates);
	free(ranking.taken);
}

void passages_pick(const struct passage_index *index,
		   const struct passage_query *query, size_t max_chars,
		   struct sentence_numbers *picked)
{
	rank(index, query, &lean_style, max_chars, picked);
}

static int ascending(const void *left, const void *right)
{
	return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

void passages_choose(const struct passage_index *index,
		     const struct passage_query *query, size_t max_chars,
		     struct spans *chosen)
{
	struct sentence_numbers picked = {0};

	chosen->len = 0;
	if (utf8_head(index->text, max_chars).len == index->text.len) {
		if (index->text.len)
			vec_push(chosen, (struct span){0, index->text.len});
		return;
	}
	rank(index, query, &excerpt_style, max_chars, &picked);
	if (picked.len)
		qsort(picked.at, picked.len, sizeof(*picked.at), ascending);
	for (size_t i = 0; i < picked.len; i++) {
		struct span span = index->sentences.at[picked.at[i]].span;

		span.end =
			span.start +
			utf8_head(span_text(index->text, span), max_chars).len;
		/* One character between them is what each was charged for. */
		if (chosen->len &&
		    span.start <= chosen->at[chosen->len - 1].end + 1)
			chosen->at[chosen->len - 1].end = span.end;
		else
			vec_push(chosen, span);
	}
	vec_release(&picked);
}
