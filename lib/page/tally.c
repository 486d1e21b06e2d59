#include "page/tally.h"

#include "page/signs.h"
#include "text/pattern.h"

/* A shorter line is as likely a label as a sentence. */
#define MIN_SENTENCE_BYTES 40

/* In bytes of prose. More belies a box's name. */
#define MAX_SECTION_PROSE 200
#define MAX_HIDDEN_PROSE 250
#define MAX_CAPTION_PROSE 300
#define MAX_TEASER_PROSE 400
#define MAX_GATE_PROSE 600
#define MAX_BOILERPLATE_PROSE 1000

#define MAX_NOTE_LINES 8

/* A box with this share of a page's prose is no small thing beside the text. */
#define LARGE_SHARE 0.35F

float tally_prose(const struct layout *layout, size_t index)
{
	const struct line *line = &layout->lines.at[index];
	float plain = (float)(line->length - line->linked);

	if (line_is_link(line, 0.7F))
		return 0;
	if (line->role == ROLE_ROW || line->role == ROLE_PREFORMATTED)
		return plain * 0.7F;
	return plain >= MIN_SENTENCE_BYTES ? plain : plain * 0.6F;
}

static void count_lines(const struct layout *layout, struct tally *tallies)
{
	for (size_t i = 0; i < layout->lines.len; i++) {
		const struct line *line = &layout->lines.at[i];
		struct tally *tally = &tallies[line->box];
		bool is_heading = role_is_heading(line->role);
		bool is_link = line_is_link(line, 0.8F);

		tally->prose += tally_prose(layout, i);
		tally->bytes += line->length;
		tally->linked += line->linked;
		tally->lines++;
		tally->headings += is_heading;
		tally->linked_headings += is_heading && is_link;
		tally->has_headline |= line->role == ROLE_HEADLINE && !is_link;
	}
}

/* Reads only the lines of boxes whose fate their words can change. */
static void mark_words(const struct layout *layout, struct tally *tallies)
{
	static struct pattern amount = {
		"[$€£¥] ?\\d|\\d ?(%|€|per ?cent|[mb]illion)|"
		"(?<![\\d.,])\\d+[.,]\\d+(?![.,]?\\d)"};

	for (size_t i = 1; i < layout->boxes.len; i++)
		tallies[i].within = tallies[layout->boxes.at[i].parent].within |
				    layout->boxes.at[i].hints;
	for (size_t i = 0; i < layout->lines.len; i++) {
		struct tally *tally = &tallies[layout->lines.at[i].box];
		struct str line = layout_line(layout, i);

		if (tally->within & HINT_GATE && signs_occur("offer", line))
			tally->inside |= HINT_OFFER;
		if (tally->within & (HINT_CAPTION | HINT_CHROME) &&
		    tally->within & (HINT_ARTICLE | HINT_BODY) &&
		    pattern_find(&amount, line, 0, NULL))
			tally->inside |= HINT_FIGURE;
	}
}

static void add_to_parents(const struct layout *layout, struct tally *tallies)
{
	for (size_t i = layout->boxes.len; --i;) {
		const struct box *box = &layout->boxes.at[i];
		const struct tally *child = &tallies[i];
		struct tally *parent = &tallies[box->parent];

		/* A consent form can outweigh any article. */
		if (!(box->hints & HINT_CONSENT) || child->has_headline)
			parent->prose += child->prose;
		parent->bytes += child->bytes;
		parent->linked += child->linked;
		parent->lines += child->lines;
		parent->headings += child->headings;
		parent->linked_headings += child->linked_headings;
		parent->has_headline |= child->has_headline;
		parent->inside |= child->inside | box->hints;
	}
}

/* A linked heading and a few words: a pointer to another page. */
static bool is_teaser(const struct tally *tally)
{
	return tally->linked_headings == 1 && tally->prose < MAX_TEASER_PROSE;
}

/* The box around the text is often named for the sidebar beside it. */
static bool is_wrapper(const struct tally *tally, unsigned hints, float share)
{
	int marks = tally->has_headline + ((tally->inside & HINT_MAIN) != 0) +
		    (tally->inside & HINT_BODY && !(hints & HINT_COMMENTS));

	return marks > 1 ||
	       (marks && share > LARGE_SHARE && !(hints & HINT_CONSENT));
}

static unsigned belied_by_place(const struct box *box, const struct box *parent,
				unsigned around)
{
	unsigned belied = box->hints & HINT_STREAMED ? HINT_HIDDEN : 0;
	bool is_heading =
		role_is_heading(box->role) || role_is_heading(parent->role);

	if ((around | box->hints) & HINT_FOLDED)
		belied |= HINT_HIDDEN | HINT_CONTROL;
	/* Code has "comments" of its own, and a heading any words for an id. */
	if (around & HINT_CODE || (is_heading && box->hints & HINT_ID_ALONE))
		belied |= BOILERPLATE & ~HINT_HIDDEN;
	return belied;
}

/* For a box of few links within the page's own text. */
static unsigned belied_as_part(const struct box *box, const struct tally *tally)
{
	if (tally->prose > MAX_BOILERPLATE_PROSE)
		return HINT_CHROME | HINT_EXTRA;
	/* A section's id is its heading's words. */
	if (box->hints & HINT_ID_ALONE && tally->headings &&
	    tally->prose > MAX_SECTION_PROSE)
		return HINT_CHROME | HINT_EXTRA | HINT_CREDIT | HINT_CONSENT;
	/* Reports cite the figures in a caption or a box of key facts. */
	if (tally->inside & HINT_FIGURE && tally->lines <= MAX_NOTE_LINES)
		return HINT_CHROME | HINT_CAPTION;
	return 0;
}

static unsigned belied_by_text(const struct box *box, const struct tally *tally,
			       const struct tally *parent,
			       const struct tally *page)
{
	float share = tally->prose / (page->prose + 1);
	bool is_plain = tally->linked * 5 < tally->bytes;
	unsigned belied = 0;

	if (!(tally->inside & HINT_OFFER) || tally->prose > MAX_GATE_PROSE)
		belied |= HINT_GATE;
	/* A script is to show it, or a dialog has hidden the page behind it. */
	if (share > 2 * LARGE_SHARE &&
	    (tally->prose > MAX_HIDDEN_PROSE || page->inside & HINT_CONSENT))
		belied |= HINT_HIDDEN;
	if (is_wrapper(tally, box->hints, share))
		belied |= BOILERPLATE & ~HINT_HIDDEN;
	if (is_plain && parent->within & (HINT_MAIN | HINT_ARTICLE | HINT_BODY))
		belied |= belied_as_part(box, tally);
	if (tally->prose > MAX_BOILERPLATE_PROSE)
		belied |= HINT_CONTROL | HINT_CREDIT;
	/* A table named "market-share" has no buttons for sharing. */
	if (is_plain && (tally->inside | box->hints) & HINT_TABLE)
		belied |= HINT_EXTRA | HINT_CREDIT;
	/* A long caption explains a figure, and a table's gives its units. */
	if (tally->prose > MAX_CAPTION_PROSE * (float)tally->lines ||
	    parent->inside & HINT_TABLE)
		belied |= HINT_CAPTION;
	return belied;
}

struct tally *tally_boxes(const struct layout *layout, bool is_thread)
{
	struct tally *tallies = xcalloc(layout->boxes.len, sizeof(*tallies));
	/* In a thread every post counts alike. */
	unsigned moot = is_thread ? HINT_COMMENTS | HINT_BODY | HINT_ARTICLE |
					    HINT_TEASER
				  : 0;

	count_lines(layout, tallies);
	mark_words(layout, tallies);
	add_to_parents(layout, tallies);
	for (size_t i = 1; i < layout->boxes.len; i++) {
		const struct box *box = &layout->boxes.at[i];
		const struct box *outer = &layout->boxes.at[box->parent];
		const struct tally *parent = &tallies[box->parent];
		unsigned around = parent->within, hints = box->hints;

		if (hints & BOILERPLATE)
			hints &= ~belied_by_place(box, outer, around) &
				 ~belied_by_text(box, &tallies[i], parent,
						 tallies);
		if (is_teaser(&tallies[i]) && !(around & HINT_BODY))
			hints |= HINT_TEASER;
		tallies[i].hints = hints & ~moot;
		tallies[i].within = around | tallies[i].hints;
	}
	return tallies;
}
