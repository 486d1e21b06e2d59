/*
 * The core is the box with the most running text close inside it. The root
 * grows outward from there while that gains enough. The main text is the root
 * without its boilerplate, and the lead that stands above it.
 */
#include "page/content.h"

#include "page/tally.h"
#include "page/trim.h"

struct standing {
	float trust; /* that its text is the page's own */
	float value;
	unsigned dropped; /* the hints that rule it out */
	bool holds_core;
};

struct chooser {
	const struct layout *layout;
	const struct box *boxes;
	size_t count;
	struct tally *tallies;
	struct standing *standings;
	size_t core, root;
};

static float trust_factor(unsigned hints, unsigned around)
{
	unsigned fresh = hints & ~around;
	float factor = 1;

	if (fresh & HINT_CONSENT)
		factor *= 0.05F;
	else if (fresh & HINT_COMMENTS)
		factor *= 0.1F;
	else if (fresh & BOILERPLATE)
		factor *= 0.25F;
	if (fresh & HINT_BODY)
		factor *= 1.5F;
	if (fresh & (HINT_MAIN | HINT_ARTICLE) &&
	    !(around & (HINT_MAIN | HINT_ARTICLE)))
		factor *= 1.5F;
	return factor;
}

static void find_core(struct chooser *c)
{
	struct standing *s = c->standings;

	s[0].trust = 1;
	for (size_t i = 1; i < c->count; i++) {
		size_t parent = c->boxes[i].parent;

		s[i].trust = s[parent].trust *
			     trust_factor(c->tallies[i].hints,
					  c->tallies[parent].within);
	}
	for (size_t i = 0; i < c->layout->lines.len; i++) {
		size_t box = c->layout->lines.at[i].box;

		s[box].value += tally_prose(c->layout, i) * s[box].trust;
	}
	for (size_t i = c->count; --i;) {
		size_t parent = c->boxes[i].parent, lines = c->tallies[i].lines;
		bool only_wraps =
			lines == 1 || lines == c->tallies[parent].lines;

		s[parent].value += s[i].value * (only_wraps ? 1 : 0.6F);
	}
	for (size_t i = 1; i < c->count; i++)
		if (s[i].value > 0 && s[i].value >= s[c->core].value)
			c->core = i;
	for (size_t i = c->core; i; i = c->boxes[i].parent)
		s[i].holds_core = true;
}

static float value_of(const struct chooser *c, size_t index)
{
	const struct line *line = &c->layout->lines.at[index];
	unsigned dropped = c->standings[line->box].dropped;
	float prose = tally_prose(c->layout, index);

	if (dropped)
		return dropped & HINT_HIDDEN
			       ? 0
			       : -0.02F * (float)MIN(line->length, 100);
	return prose > 0 ? prose : -0.2F * (float)line->linked;
}

/* Markup that names the text makes us slower to go beyond it. */
static float gain_needed(unsigned from, unsigned to)
{
	float gain = from & ~to & HINT_BODY	 ? 1.4F
		     : from & ~to & HINT_ARTICLE ? 1.3F
						 : 1.15F;

	return from & ~to & HINT_MAIN ? gain * 1.3F : gain;
}

static void find_root(struct chooser *c, unsigned unwanted)
{
	struct standing *s = c->standings;

	s[0].value = 0;
	for (size_t i = 1; i < c->count; i++) {
		s[i].value = 0;
		s[i].dropped = s[c->boxes[i].parent].dropped;
		if (!s[i].holds_core)
			s[i].dropped |= c->tallies[i].hints & unwanted;
	}
	for (size_t i = 0; i < c->layout->lines.len; i++)
		s[c->layout->lines.at[i].box].value += value_of(c, i);
	for (size_t i = c->count; --i;)
		s[c->boxes[i].parent].value += s[i].value;
	c->root = c->core;
	for (size_t i = c->core; i;) {
		i = c->boxes[i].parent;
		if (s[i].value >
		    s[c->root].value * gain_needed(c->tallies[c->root].within,
						   c->tallies[i].within))
			c->root = i;
	}
}

static bool is_in_root(const struct chooser *c, size_t box)
{
	return box >= c->root && box < c->boxes[c->root].end;
}

/* The running text in the root that only these hints rule out. */
static float prose_dropped_for(const struct chooser *c, unsigned hints)
{
	float prose = 0;

	for (size_t i = 0; i < c->layout->lines.len; i++) {
		size_t box = c->layout->lines.at[i].box;

		if (is_in_root(c, box) && c->standings[box].dropped &&
		    !(c->standings[box].dropped & ~hints))
			prose += tally_prose(c->layout, i);
	}
	return prose;
}

/* On a list of items, or under a mere question, the lesser parts are the page.
 */
static void choose_root(struct chooser *c)
{
	unsigned unwanted = BOILERPLATE;

	find_root(c, unwanted);
	float kept = c->standings[c->root].value;

	if (kept < 600 || prose_dropped_for(c, HINT_TEASER) > kept * 0.7F)
		unwanted &= ~(unsigned)HINT_TEASER;
	if (kept < 300)
		unwanted &= ~(unsigned)HINT_COMMENTS;
	if (prose_dropped_for(c, HINT_CREDIT) > kept * 0.7F)
		unwanted &= ~(unsigned)HINT_CREDIT;
	if (prose_dropped_for(c, HINT_CAPTION) > kept * 2)
		unwanted &= ~(unsigned)HINT_CAPTION;
	if (unwanted != BOILERPLATE)
		find_root(c, unwanted);
}

static enum line_use use_of(const struct chooser *c, size_t box)
{
	unsigned dropped = c->standings[box].dropped;
	unsigned within = c->tallies[box].within;

	/* The core may lie anywhere on a page that has nothing else. */
	if (c->standings[c->root].value < 400)
		dropped |= within & (HINT_HIDDEN | HINT_CONSENT | HINT_CHROME);
	if (dropped & (HINT_HIDDEN | HINT_CONSENT))
		return LINE_UNSEEN;
	if (dropped & HINT_CHROME)
		return LINE_FRAME;
	if (dropped)
		return LINE_EXTRA;
	return is_in_root(c, box) ? LINE_MAIN : LINE_OTHER;
}

struct content content_choose(const struct layout *layout, bool is_thread)
{
	struct chooser c = {
		.layout = layout,
		.boxes = layout->boxes.at,
		.count = layout->boxes.len,
		.tallies = tally_boxes(layout, is_thread),
		.standings =
			xcalloc(layout->boxes.len, sizeof(struct standing)),
	};
	struct content content = {.uses = xcalloc(layout->lines.len + 1, 1)};

	find_core(&c);
	choose_root(&c);
	for (size_t i = 0; i < layout->lines.len; i++)
		content.uses[i] = (uint8_t)use_of(&c, layout->lines.at[i].box);
	content_trim(layout, &content);
	free(c.tallies);
	free(c.standings);
	return content;
}
