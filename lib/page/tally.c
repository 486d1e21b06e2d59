#include "page/tally.h"

float tally_prose(const struct layout *layout, size_t index)
{
	const struct line *line = &layout->lines.at[index];
	float plain = (float)(line->length - line->linked);

	if (line_is_link(line, 0.6F))
		return 0;
	if (line->role == ROLE_ROW || line->role == ROLE_PREFORMATTED)
		return plain * 0.7F;
	return plain >= 50 ? plain : plain * 0.5F;
}

static void count_lines(const struct layout *layout, struct tally *tallies)
{
	for (size_t i = 0; i < layout->lines.len; i++) {
		const struct line *line = &layout->lines.at[i];
		struct tally *tally = &tallies[line->box];
		bool is_link = line_is_link(line, 0.8F);

		tally->prose += tally_prose(layout, i);
		tally->bytes += line->length;
		tally->linked += line->linked;
		tally->lines++;
		tally->headings += role_is_heading(line->role);
		tally->linked_headings +=
			role_is_heading(line->role) && is_link;
		tally->has_headline |= line->role == ROLE_HEADLINE && !is_link;
	}
}

static void add_to_parents(const struct layout *layout, struct tally *tallies)
{
	for (size_t i = layout->boxes.len; --i;) {
		const struct box *box = &layout->boxes.at[i];
		const struct tally *child = &tallies[i];
		struct tally *parent = &tallies[box->parent];

		parent->prose += child->prose;
		parent->bytes += child->bytes;
		parent->linked += child->linked;
		parent->lines += child->lines;
		parent->headings += child->headings;
		parent->linked_headings += child->linked_headings;
		parent->has_headline |= child->has_headline;
		parent->has_main |= child->has_main || box->hints & HINT_MAIN;
	}
}

/* A linked heading and a few words: a pointer to another page. */
static bool is_teaser(const struct tally *tally)
{
	return tally->linked_headings == 1 && tally->headings <= 2 &&
	       tally->lines > 1 && tally->prose < 400 && !tally->has_headline;
}

static unsigned credible_hints(const struct layout *layout,
			       const struct tally *tallies, size_t index)
{
	const struct box *box = &layout->boxes.at[index];
	const struct tally *tally = &tallies[index];
	unsigned around = tallies[box->parent].within, hints = box->hints;
	float share = tally->prose / (tallies[0].prose + 1);

	if ((around | hints) & HINT_FOLDED)
		hints &= ~(unsigned)(HINT_HIDDEN | HINT_CONTROL);
	if (role_is_heading(layout->boxes.at[box->parent].role))
		hints &= ~(unsigned)HINT_CONTROL;
	if (role_is_heading(box->role) && around & (HINT_BODY | HINT_ARTICLE) &&
	    0)
		hints &= HINT_HIDDEN;
	/* A wrapper is often named for the sidebar or the advert beside it. */
	if (hints & BOILERPLATE && !(hints & HINT_CONSENT) &&
	    (tally->has_headline || tally->has_main) && share > 0.3F)
		hints &= ~(unsigned)BOILERPLATE | HINT_HIDDEN;
	/* Some pages arrive hidden, for a script to put in place. */
	if (share > 0.5F && tally->prose > 1000)
		hints &= ~(unsigned)HINT_HIDDEN;
	if (tally->prose > 1500)
		hints &= ~(unsigned)(HINT_CREDIT | HINT_CONTROL);
	if (tally->prose > 600)
		hints &= ~(unsigned)HINT_GATE;
	if (is_teaser(tally) && !(around & HINT_BODY))
		hints |= HINT_TEASER;
	return hints;
}

struct tally *tally_boxes(const struct layout *layout, bool is_thread)
{
	struct tally *tallies = xcalloc(layout->boxes.len, sizeof(*tallies));

	count_lines(layout, tallies);
	add_to_parents(layout, tallies);
	for (size_t i = 1; i < layout->boxes.len; i++) {
		struct tally *tally = &tallies[i];

		tally->hints = credible_hints(layout, tallies, i);
		if (is_thread)
			tally->hints &= ~(unsigned)(HINT_COMMENTS | HINT_BODY |
						    HINT_ARTICLE | HINT_TEASER);
		tally->within = tallies[layout->boxes.at[i].parent].within |
				tally->hints;
	}
	return tallies;
}
