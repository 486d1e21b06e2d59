#include <math.h>

#include "judge/contest.h"
#include "judge/details.h"

struct figures {
	struct quantities claimed, given, heading;
	bool *may_rival; /* for each figure of the source */
};

/* The source's own citations, such as "[10, 20]", are no rivals. */
static bool is_marker(struct str text, struct span span)
{
	size_t at = span.start;

	while (at && span.start - at < 24 &&
	       strchr("0123456789, -", text.ptr[at - 1]))
		at--;
	return str_at(text, at - 1) == '[';
}

/* Nor is a figure that the claim has in another place. */
static void find_rivals(const struct comparison *comparison,
			struct figures *figures)
{
	figures->may_rival = xcalloc(comparison->stated.len, sizeof(bool));
	for (size_t s = 0; s < comparison->stated.len; s++) {
		const struct quantity *stated = &comparison->stated.at[s];
		bool may = !is_marker(comparison->source->text, stated->span);

		for (size_t c = 0; may && c < figures->claimed.len; c++)
			may = !quantity_agrees(&figures->claimed.at[c], stated);
		figures->may_rival[s] = may;
	}
}

static void note_missing(struct comparison *comparison,
			 const struct figures *figures,
			 const struct quantity *figure, struct str text)
{
	struct features *features = &comparison->features;

	if (quantities_bear_out(&figures->heading, figure))
		return;
	if (quantity_is_small_count(figure))
		features->count_missing = 1;
	else if (quantities_bear_out(&figures->given, figure))
		features->given_figure_missing = 1;
	else
		features->figure_missing = 1;
	if (!comparison->unfound.len)
		comparison->unfound = text;
}

static uint64_t key_at(const struct words *words, size_t at)
{
	return at < words->len ? words->at[at].key : 0;
}

static bool is_bare(const struct quantity *figure)
{
	return figure->kind == QUANTITY_AMOUNT && !figure->unit;
}

/* Bare numbers must count the same thing, and a change is not a level. */
static bool can_be_named(const struct contest *contest,
			 const struct quantity *figure)
{
	const struct words *claim = &contest->comparison->words;
	const struct words *source = &contest->comparison->source->words;
	uint64_t before = key_at(claim, contest->claimed.start - 1);
	uint64_t theirs = key_at(source, contest->rival_place.start - 1);

	if (is_bare(figure))
		return before == theirs ||
		       key_at(claim, contest->claimed.end) ==
			       key_at(source, contest->rival_place.end);
	return unit_is_percent(figure->unit) || before == theirs ||
	       before != word_key(STR("by"));
}

/* "4 patients" tells a reader more than "4". */
static struct str with_its_noun(const struct contest *contest,
				const struct quantity *figure, struct str text)
{
	const struct words *words = &contest->comparison->words;
	size_t next = contest->claimed.end;

	if (is_bare(figure) && next < words->len &&
	    !(words->at[next].flags &
	      (WORD_FUNCTION | WORD_AFTER_PAUSE | WORD_IDEOGRAPHS)))
		text.len = words->at[next].start + words->at[next].length -
			   figure->span.start;
	return text;
}

/* With its hedge where that is all that differs: "> 0.05" and "< 0.05". */
static struct str set_against(struct str text, const struct quantity *figure,
			      const struct quantity *other)
{
	bool same_digits = figure->written == other->written &&
			   figure->hedge != other->hedge;

	return str_slice(text,
			 same_digits ? figure->hedge_start : figure->span.start,
			 figure->span.end);
}

static void compare_figure(struct comparison *comparison,
			   const struct figures *figures,
			   const struct quantity *figure)
{
	const struct passage_index *source = comparison->source;
	struct str statement = buf_str(&comparison->statement);
	struct str text = span_text(statement, figure->span);
	struct contest contest = contest_begin(
		comparison, place_of(&comparison->words, figure->span));
	const struct quantity *rival = NULL;

	/* "One of the" counts nothing. */
	if (str_is_nocase(text, "one"))
		return;
	for (size_t i = 0; i < comparison->stated.len; i++) {
		const struct quantity *stated = &comparison->stated.at[i];
		bool agrees = quantity_agrees(figure, stated);

		if ((agrees || (figures->may_rival[i] &&
				quantity_is_like(figure, stated))) &&
		    contest_enter(&contest,
				  place_of(&source->words, stated->span),
				  agrees))
			rival = stated;
	}
	vec_push(&comparison->details, text);
	if (contest.own < 0)
		note_missing(comparison, figures, figure,
			     with_its_noun(&contest, figure, text));
	if (rival && can_be_named(&contest, figure))
		contest_settle(&contest, &comparison->features.figure_rival,
			       set_against(statement, figure, rival),
			       set_against(source->text, rival, figure));
	else
		raise_to(&comparison->features.figure_rival,
			 contest_lead(&contest));
	raise_to(&comparison->features.figure_adrift, contest_adrift(&contest));
}

void figures_compare(struct comparison *comparison)
{
	const struct question *question = comparison->question;
	struct figures figures = {0};

	quantities_find(buf_str(&comparison->statement), &figures.claimed);
	figures.claimed.len = MIN(figures.claimed.len, CONTEST_MAX_DETAILS);
	if (figures.claimed.len) {
		quantities_find(question->context, &figures.given);
		quantities_find(question->title, &figures.heading);
		quantities_find(question->date, &figures.heading);
		find_rivals(comparison, &figures);
	}
	for (size_t i = 0; i < figures.claimed.len; i++)
		compare_figure(comparison, &figures, &figures.claimed.at[i]);
	vec_release(&figures.claimed);
	vec_release(&figures.given);
	vec_release(&figures.heading);
	free(figures.may_rival);
}

/* The source's figure that agrees with this one most closely, or NULL. */
static const struct quantity *closest(const struct quantities *stated,
				      const struct quantity *figure)
{
	const struct quantity *best = NULL;
	double least = INFINITY;

	for (size_t i = 0; i < stated->len; i++) {
		const struct quantity *each = &stated->at[i];
		double distance = fabs(each->written - figure->written) +
				  (each->unit != figure->unit) +
				  (each->hedge != figure->hedge) / 2.0;

		if (distance < least && quantity_agrees(figure, each)) {
			least = distance;
			best = each;
		}
	}
	return best;
}

/* Not to half a range or an ambiguous form, nor "12 people" to "12 km". */
static bool is_respelling(const struct quantity *ours,
			  const struct quantity *theirs)
{
	if (ours->kind == QUANTITY_YEAR || ours->kind != theirs->kind ||
	    ours->in_range || theirs->in_range || theirs->other_reading > 0)
		return false;
	if (quantity_is_like(ours, theirs))
		return !quantity_is_small_count(ours) || ours->written >= 2;
	return fabs(ours->written - theirs->written) > ours->written / 2;
}

void figures_respell(struct comparison *comparison)
{
	struct str statement = buf_str(&comparison->statement);
	struct str source = comparison->question->source;
	struct quantities claimed = {0};
	struct buf respelled = {0};
	size_t copied = 0;

	quantities_find(statement, &claimed);
	if (claimed.len)
		quantities_find(source, &comparison->stated);
	for (size_t i = 0; i < MIN(claimed.len, CONTEST_MAX_DETAILS); i++) {
		const struct quantity *ours = &claimed.at[i];
		const struct quantity *theirs =
			closest(&comparison->stated, ours);

		if (!theirs || !is_respelling(ours, theirs) ||
		    ours->hedge_start < copied)
			continue;
		buf_add(&respelled,
			str_slice(statement, copied, ours->hedge_start));
		buf_add(&respelled, str_slice(source, theirs->hedge_start,
					      theirs->span.end));
		copied = ours->span.end;
	}
	buf_add(&respelled, str_from(statement, copied));
	buf_release(&comparison->statement);
	comparison->statement = respelled;
	vec_release(&claimed);
}
