/*
 * The core is the box with the most running text close inside it. The root
 * grows outward from there while that gains enough. The main text is the root
 * without its boilerplate.
 */
#include "page/content.h"

#include "page/tally.h"

/* Of a box's weight, what passes to a parent that holds other things too. */
#define DECAY 0.6F

/* Values of a root, in bytes of prose, below which we look further. */
#define THIN_VALUE 600
#define FAINT_VALUE 250

#define MIN_RECURRENCES 5
#define SECTIONING (HINT_MAIN | HINT_ARTICLE)

struct standing {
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
	bool is_listing; /* so that links are its content */
};

static bool is_outside_main(const struct chooser *c, size_t box)
{
	return c->tallies[0].inside & HINT_MAIN &&
	       !(c->tallies[box].within & HINT_MAIN);
}

/* How far the markup around a box suggests that its text is the page's own. */
static float trust_in(const struct chooser *c, size_t box)
{
	unsigned within = c->tallies[box].within;
	float trust = within & HINT_CONSENT    ? 0.02F
		      : within & HINT_COMMENTS ? 0.1F
		      : within & BOILERPLATE   ? 0.25F
					       : 1;

	if (within & BOILERPLATE && is_outside_main(c, box))
		trust *= 0.3F;
	return within & (SECTIONING | HINT_BODY) ? trust * 1.5F : trust;
}

static void find_core(struct chooser *c)
{
	struct standing *s = c->standings;

	for (size_t i = 0; i < c->layout->lines.len; i++) {
		size_t box = c->layout->lines.at[i].box;

		s[box].value += tally_prose(c->layout, i) * trust_in(c, box);
	}
	for (size_t i = c->count; --i;) {
		size_t parent = c->boxes[i].parent, lines = c->tallies[i].lines;
		bool is_whole = lines == 1 || lines == c->tallies[parent].lines;

		s[parent].value += s[i].value * (is_whole ? 1 : DECAY);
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
	float prose = tally_prose(c->layout, index);

	if (c->standings[line->box].dropped)
		return 0;
	if (prose > 0)
		return prose;
	bool is_item = c->is_listing && !is_outside_main(c, line->box);

	return (float)line->linked * (is_item ? 0.2F : -0.25F);
}

/* Markup that names the text makes us slower to go beyond it. */
static float value_needed(const struct chooser *c, size_t from, size_t to)
{
	unsigned left = c->tallies[from].within & ~c->tallies[to].within;
	float gain = left & HINT_BODY	   ? 1.7F
		     : left & HINT_ARTICLE ? 1.3F
					   : 1.12F;

	return c->standings[from].value *
	       (left & HINT_MAIN ? gain * 1.3F : gain);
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
		if (s[i].value > value_needed(c, c->root, i))
			c->root = i;
	}
}

static bool is_in_root(const struct chooser *c, size_t box)
{
	return box >= c->root && box < c->boxes[c->root].end;
}

/* Whether teasers alone take away about as much of the root as is left. */
static bool teasers_abound(const struct chooser *c)
{
	float prose = 0;

	for (size_t i = 0; i < c->layout->lines.len; i++) {
		size_t box = c->layout->lines.at[i].box;

		if (is_in_root(c, box) &&
		    c->standings[box].dropped == HINT_TEASER)
			prose += tally_prose(c->layout, i);
	}
	return prose > c->standings[c->root].value * 0.7F;
}

/* Dates and names all through the text belong to it, as in a timeline. */
static bool credits_recur(const struct chooser *c)
{
	size_t runs = 0;
	bool after_text = false;

	for (size_t i = 0; i < c->layout->lines.len; i++) {
		size_t box = c->layout->lines.at[i].box;
		unsigned dropped = c->standings[box].dropped;

		if (!is_in_root(c, box) || dropped & ~(unsigned)HINT_CREDIT)
			continue;
		runs += dropped && after_text;
		after_text = !dropped;
	}
	return runs >= MIN_RECURRENCES;
}

/* On a listing, or under a mere question, the lesser parts are the page. */
static void choose_root(struct chooser *c)
{
	unsigned wanted = 0;

	find_root(c, BOILERPLATE);
	c->is_listing = c->standings[c->root].value < THIN_VALUE;
	if (c->is_listing || teasers_abound(c))
		wanted |= HINT_TEASER;
	if (c->is_listing)
		wanted |= HINT_COMMENTS;
	if (credits_recur(c))
		wanted |= HINT_CREDIT;
	if (wanted)
		find_root(c, BOILERPLATE & ~wanted);
}

static enum line_use use_of(const struct chooser *c, size_t box)
{
	unsigned dropped = c->standings[box].dropped;
	unsigned within = c->tallies[box].within;

	/* The core may lie anywhere on a page that has nothing else. */
	dropped |= within & HINT_CONSENT;
	if (c->standings[c->root].value < FAINT_VALUE)
		dropped |= within & (HINT_HIDDEN | HINT_CHROME);
	if (dropped & (HINT_HIDDEN | HINT_CONSENT))
		return LINE_UNSEEN;
	if (dropped & HINT_CHROME)
		return LINE_FRAME;
	if (dropped)
		return LINE_EXTRA;
	return is_in_root(c, box) || within & HINT_ABSTRACT ? LINE_MAIN
							    : LINE_OTHER;
}

struct content content_choose(const struct layout *layout, bool is_thread)
{
	struct chooser c = {
		.layout = layout,
		.boxes = layout->boxes.at,
		.count = layout->boxes.len,
		.tallies = tally_boxes(layout, is_thread),
		.standings = xcalloc(layout->boxes.len, sizeof(*c.standings)),
	};
	struct content content = {.uses = xcalloc(layout->lines.len + 1, 1)};

	find_core(&c);
	choose_root(&c);
	for (size_t i = 0; i < layout->lines.len; i++) {
		size_t box = layout->lines.at[i].box;

		content.uses[i] = (uint8_t)use_of(&c, box);
		content.has_gate |=
			c.standings[box].dropped == HINT_GATE && box > c.root;
	}
	content_trim(layout, &content);
	free(c.tallies);
	free(c.standings);
	return content;
}
