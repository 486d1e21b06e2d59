#include "judge/contest.h"

#define ADJACENT_WORDS 3
#define CLAIM_REACH 8
#define SOURCE_REACH 12

/* A likeness below this is chance. */
#define FAINT 0.5

/* The first word that ends after `offset`. */
static size_t word_at(const struct words *words, size_t offset)
{
	size_t low = 0, high = words->len;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (words->at[middle].start + words->at[middle].length > offset)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

struct span place_of(const struct words *words, struct span span)
{
	struct span place = {word_at(words, span.start)};

	for (place.end = place.start;
	     place.end < words->len && words->at[place.end].start < span.end;)
		place.end++;
	return place;
}

struct str place_text(struct str text, const struct words *words,
		      struct span place)
{
	const struct word *last = &words->at[place.end - 1];

	return str_slice(text, words->at[place.start].start,
			 (size_t)last->start + last->length);
}

/* The unbroken run of equal words on one side; `step` is 1 or -1. */
static double adjacent(const struct words *claim, size_t c,
		       const struct words *source, size_t s, struct span bounds,
		       size_t step)
{
	double sum = 0;

	for (int i = 0;
	     i < ADJACENT_WORDS && c < claim->len && s >= bounds.start &&
	     s < bounds.end && claim->at[c].key == source->at[s].key;
	     i++, c += step, s += step)
		sum += (word_is_content(&claim->at[c]) ? 0.9 : 0.5) /
		       (1 + i / 2.0);
	return sum;
}

static double likeness(const struct comparison *comparison, struct span claimed,
		       struct span stated)
{
	const struct words *claim = &comparison->words;
	const struct passage_index *source = comparison->source;
	const struct sentence *sentence =
		&source->sentences.at[source->postings[stated.start].sentence];
	struct span near = {
		MAX(sentence->first_word,
		    stated.start - MIN(stated.start, SOURCE_REACH)),
		MIN(sentence->end_word, stated.end + SOURCE_REACH),
	};
	double sum = adjacent(claim, claimed.start - 1, &source->words,
			      stated.start - 1, near, (size_t)-1) +
		     adjacent(claim, claimed.end, &source->words, stated.end,
			      near, 1);

	for (size_t c = claimed.start - MIN(claimed.start, CLAIM_REACH);
	     c < MIN(claim->len, claimed.end + CLAIM_REACH); c++) {
		bool before = c < claimed.start;
		size_t away = before ? claimed.start - c : c + 1 - claimed.end;
		double best = 0;

		if ((!before && c < claimed.end) ||
		    !word_is_content(&claim->at[c]))
			continue;
		for (size_t s = near.start; s < near.end; s++) {
			size_t apart = s < stated.start ? stated.start - s
							: s + 1 - stated.end;

			if (source->words.at[s].key == claim->at[c].key &&
			    (s < stated.start || s >= stated.end))
				best = MAX(best,
					   (before == (s < stated.start)
						    ? 5.0
						    : 3.5) /
						   (double)(3 + away + apart));
		}
		sum += best;
	}
	return sum;
}

struct contest contest_begin(struct comparison *comparison, struct span claimed)
{
	return (struct contest){comparison, claimed, .own = -1, .rival = -1};
}

bool contest_enter(struct contest *contest, struct span stated, bool is_own)
{
	if (stated.start == stated.end)
		return false;

	double fit = likeness(contest->comparison, contest->claimed, stated);

	if (is_own)
		contest->own = MAX(contest->own, fit);
	if (is_own || fit <= contest->rival)
		return false;
	contest->rival = fit;
	contest->rival_place = stated;
	return true;
}

static double raw_lead(const struct contest *contest)
{
	return contest->rival - MAX(contest->own, FAINT);
}

double contest_lead(const struct contest *contest)
{
	return MAX(0, MIN(raw_lead(contest), 1));
}

double contest_adrift(const struct contest *contest)
{
	return contest->own < 0 ? 0 : MAX(0, 1 - contest->own / (4 * FAINT));
}

void contest_settle(const struct contest *contest, double *feature,
		    struct str claimed, struct str stated)
{
	struct comparison *comparison = contest->comparison;
	const struct passage_index *source = comparison->source;

	raise_to(feature, contest_lead(contest));
	if (raw_lead(contest) <= 0)
		return;
	if (!claimed.len) {
		claimed = place_text(buf_str(&comparison->statement),
				     &comparison->words, contest->claimed);
		stated = place_text(source->text, &source->words,
				    contest->rival_place);
	}
	vec_push(&comparison->replaced,
		 (struct difference){
			 claimed, stated,
			 source->postings[contest->rival_place.start].sentence,
			 raw_lead(contest)});
}
