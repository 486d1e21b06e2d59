#include "judge/contest.h"
#include "judge/details.h"
#include "text/quantities.h"

struct figures {
	struct quantities claimed, stated, given, heading;
};

static bool is_claimed(const struct figures *figures,
		       const struct quantity *stated)
{
	for (size_t i = 0; i < figures->claimed.len; i++)
		if (quantity_agrees(&figures->claimed.at[i], stated))
			return true;
	return false;
}

/* The source's own citations, such as "[10, 20]", are no rivals. */
static bool is_marker(struct str text, struct span span)
{
	size_t at = span.start;

	while (at && span.start - at < 24 &&
	       strchr("0123456789, -", text.ptr[at - 1]))
		at--;
	return str_at(text, at - 1) == '[';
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

static void compare_figure(struct comparison *comparison,
			   const struct figures *figures,
			   const struct quantity *figure)
{
	const struct passage_index *source = comparison->source;
	struct str text =
		span_text(buf_str(&comparison->statement), figure->span);
	struct contest contest = contest_begin(
		comparison, place_of(&comparison->words, figure->span));
	struct span rival = {0};

	/* "One of the" counts nothing. */
	if (str_is_nocase(text, "one"))
		return;
	for (size_t i = 0; i < figures->stated.len; i++) {
		const struct quantity *stated = &figures->stated.at[i];
		bool agrees = quantity_agrees(figure, stated);

		if ((agrees || (quantity_is_like(figure, stated) &&
				!is_claimed(figures, stated) &&
				!is_marker(source->text, stated->span))) &&
		    contest_enter(&contest,
				  place_of(&source->words, stated->span),
				  agrees))
			rival = stated->span;
	}
	if (contest.own < 0)
		note_missing(comparison, figures, figure, text);
	contest_settle(&contest, &comparison->features.figure_rival, text,
		       span_text(source->text, rival));
	raise_to(&comparison->features.figure_adrift, contest_adrift(&contest));
}

void figures_compare(struct comparison *comparison)
{
	const struct question *question = comparison->question;
	struct figures figures = {0};

	quantities_find(buf_str(&comparison->statement), &figures.claimed);
	figures.claimed.len = MIN(figures.claimed.len, CONTEST_MAX_DETAILS);
	if (figures.claimed.len) {
		quantities_find(question->source, &figures.stated);
		quantities_find(question->context, &figures.given);
		quantities_find(question->title, &figures.heading);
		quantities_find(question->date, &figures.heading);
	}
	for (size_t i = 0; i < figures.claimed.len; i++)
		compare_figure(comparison, &figures, &figures.claimed.at[i]);
	vec_release(&figures.claimed);
	vec_release(&figures.stated);
	vec_release(&figures.given);
	vec_release(&figures.heading);
}
