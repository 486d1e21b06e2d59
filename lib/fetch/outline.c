#include "fetch/outline.h"

#include <math.h>

#include "core/utf8.h"
#include "text/sentences.h"

#define STRETCH_BYTES 2048
#define FILTER_BITS 4096
#define BITS_A_WORD 3
#define MAX_TERMS 64 /* the bits of a mask */
#define PICKS 64
#define COVERED_WEIGHT 0.85
#define CONTEXT_WEIGHT 0.06

struct stretch {
	struct span span;
	size_t header; /* the stretch where a table that runs into it began */
	uint64_t words[FILTER_BITS / 64]; /* a Bloom filter */
};

struct shortlist {
	const struct outline *outline;
	uint64_t *terms; /* for each stretch, those that it has */
	bool *taken;
	double weights[MAX_TERMS];
	size_t term_count;
};

/* One of the bits that stand for a word. */
static size_t bit_of(uint64_t key, size_t which)
{
	return (key >> which * 20) % FILTER_BITS;
}

static void note_word(struct stretch *stretch, uint64_t key)
{
	for (size_t i = 0; i < BITS_A_WORD; i++)
		stretch->words[bit_of(key, i) / 64] |= UINT64_C(1)
						       << bit_of(key, i) % 64;
}

static bool has_word(const struct stretch *stretch, uint64_t key)
{
	for (size_t i = 0; i < BITS_A_WORD; i++)
		if (!(stretch->words[bit_of(key, i) / 64] >>
			      bit_of(key, i) % 64 &
		      1))
			return false;
	return true;
}

/* Ends after a line if it can, or else after a sentence, or a character. */
static size_t stretch_length(struct str text)
{
	if (text.len <= STRETCH_BYTES)
		return text.len;
	struct str tail = str_slice(text, STRETCH_BYTES / 2, STRETCH_BYTES);
	const char *newline = memrchr(tail.ptr, '\n', tail.len);
	size_t end = STRETCH_BYTES / 2;

	if (newline)
		return (size_t)(newline - text.ptr) + 1;
	while (utf8_is_continuation(str_at(text, end)))
		end++;
	return end + sentence_length(utf8_head(str_from(text, end), tail.len));
}

static bool is_all_rows(struct str text)
{
	while (text.len)
		if (str_find(str_cut(&text, '\n'), STR(" | ")) == NOT_FOUND)
			return false;
	return true;
}

struct outline outline_of(struct str text)
{
	struct outline outline = {text};
	struct words words = {0};

	for (size_t at = 0, header = 0; at < text.len;) {
		struct span span = {at,
				    at + stretch_length(str_from(text, at))};
		struct stretch stretch = {span, header};

		words.len = 0;
		words_split(span_text(text, span), 0, &words);
		for (size_t i = 0; i < words.len; i++)
			note_word(&stretch, words.at[i].key);
		if (!is_all_rows(span_text(text, span)))
			header = outline.stretches.len;
		vec_push(&outline.stretches, stretch);
		at = span.end;
	}
	vec_release(&words);
	return outline;
}

void outline_release(struct outline *outline)
{
	vec_release(&outline->stretches);
}

/* A word counts for more the fewer stretches have it. */
static void add_terms(struct shortlist *list, struct str text, double weight)
{
	size_t count = list->outline->stretches.len;
	struct words words = {0};

	words_split(text, 0, &words);
	for (size_t i = 0; i < words.len && list->term_count < MAX_TERMS; i++) {
		uint64_t key = words.at[i].key;
		double uses = 1;

		if (!word_is_content(&words.at[i]) ||
		    words_find(&words, key) != i)
			continue;
		for (size_t n = 0; n < count; n++) {
			if (has_word(&list->outline->stretches.at[n], key)) {
				list->terms[n] |= UINT64_C(1)
						  << list->term_count;
				uses++;
			}
		}
		list->weights[list->term_count++] =
			weight * log(1 + (double)count / uses);
	}
	vec_release(&words);
}

/* Taking a stretch lowers the worth of its terms, so that others get a turn. */
static void take_best(struct shortlist *list)
{
	size_t best = 0;
	double most = 0;

	for (size_t n = 0; n < list->outline->stretches.len; n++) {
		double worth = 0;

		for (uint64_t t = list->terms[n]; t; t &= t - 1)
			worth += list->weights[__builtin_ctzll(t)];
		if (worth > most) {
			most = worth;
			best = n;
		}
	}
	for (uint64_t t = list->terms[best]; t; t &= t - 1)
		list->weights[__builtin_ctzll(t)] *= COVERED_WEIGHT;
	list->terms[best] = 0;
	list->taken[best] = true;
	list->taken[list->outline->stretches.at[best].header] = true;
}

/* The stretches that bear most on the query, with the text's opening. */
static void pick(const struct outline *outline,
		 const struct passage_query *query, size_t max_chars,
		 struct spans *picks)
{
	size_t count = outline->stretches.len;
	struct shortlist list = {outline, xcalloc(count, sizeof(uint64_t)),
				 xcalloc(count, sizeof(bool))};

	add_terms(&list, query->hint, 1);
	add_terms(&list, query->claim, 1);
	add_terms(&list, query->context, CONTEXT_WEIGHT);
	for (size_t i = 0; i < PICKS; i++)
		take_best(&list);
	for (size_t n = 0; n < count; n++) {
		struct span span = outline->stretches.at[n].span;

		if (!list.taken[n] && span.start > max_chars)
			continue;
		if (picks->len && picks->at[picks->len - 1].end == span.start)
			picks->at[picks->len - 1].end = span.end;
		else
			vec_push(picks, span);
	}
	free(list.terms);
	free(list.taken);
}

/* Adds what of `found` lies in `pick`, whose text was joined on at `at`. */
static void trace_back(const struct spans *found, struct span pick, size_t at,
		       struct spans *chosen)
{
	for (size_t i = 0; i < found->len; i++) {
		size_t start = MAX(found->at[i].start, at);
		size_t end = MIN(found->at[i].end, at + pick.end - pick.start);

		if (start < end)
			vec_push(chosen, (struct span){pick.start + start - at,
						       pick.start + end - at});
	}
}

void outline_choose(const struct outline *outline,
		    const struct passage_query *query, size_t max_chars,
		    struct spans *chosen)
{
	struct spans picks = {0}, found = {0};
	struct buf joined = {0};

	pick(outline, query, max_chars, &picks);
	for (size_t i = 0; i < picks.len; i++) {
		picks.at[i].end -=
			outline->text.ptr[picks.at[i].end - 1] == '\n';
		buf_add(&joined, span_text(outline->text, picks.at[i]));
		buf_putc(&joined, '\n');
	}
	struct passage_index *index = passage_index_new(buf_str(&joined));

	passages_choose(index, query, max_chars, &found);
	chosen->len = 0;
	for (size_t i = 0, at = 0; i < picks.len; i++) {
		trace_back(&found, picks.at[i], at, chosen);
		at += picks.at[i].end - picks.at[i].start + 1;
	}
	passage_index_free(index);
	buf_release(&joined);
	vec_release(&found);
	vec_release(&picks);
}
