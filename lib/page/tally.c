#include "page/tally.h"

#include "page/signs.h"

/* A shorter line is as likely a label as a sentence. */
#define MIN_SENTENCE_BYTES 40
#define MAX_TEASER_PROSE 400

/* A box with this share of a page's prose is no small thing beside the text. */
#define LARGE_SHARE 0.35F

/* More prose than this belies a box's name. */
static const struct {
	unsigned hints;
	float prose;
} limits[] = {
	{HINT_GATE, 600},
	{HINT_CREDIT | HINT_CONTROL, 1500},
};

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

static void mark_offers(const struct layout *layout, struct tally *tallies)
{
	for (size_t i = 1; i < layout->boxes.len; i++)
		tallies[i].within = tallies[layout->boxes.at[i].parent].within |
				    layout->boxes.at[i].hints;
	for (size_t i = 0; i < layout->lines.len; i++) {
		struct tally *tally = &tallies[layout->lines.at[i].box];

		if (tally->within & HINT_GATE &&
		    signs_occur("offer", layout_line(layout, i)))
			tally->inside |= HINT_OFFER;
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
	return tally->linked_headings == 1 && tally->headings <= 2 &&
	       tally->lines > 1 && tally->prose < MAX_TEASER_PROSE &&
	       !tally->has_headline;
}

/* The box around the text is often named for the sidebar beside it. */
static bool is_wrapper(const struct tally *tally, unsigned hints, float share)
{
	int marks = tally->has_headline + ((tally->inside & HINT_MAIN) != 0) +
		    (tally->inside & HINT_BODY && !(hints & HINT_COMMENTS));

	return marks > 1 ||
	       (marks && share > LARGE_SHARE && !(hints & HINT_CONSENT));
}

/* As when a script is to show it, or a dialog has hidden the page behind it. */
static bool is_hidden_page(const struct tally *tally, const struct tally *page,
			   float share)
{
	if (share > 0.8F)
		return tally->prose > 250 || page->inside & HINT_CONSENT;
	return share > LARGE_SHARE && tally->prose > 1000;
}

static unsigned belied_by_place(const struct box *box, const struct box *parent,
				unsigned around)
{
	unsigned belied = box->hints & HINT_STREAMED ? HINT_HIDDEN : 0;

	if ((around | box->hints) & HINT_FOLDED)
		belied |= HINT_HIDDEN | HINT_CONTROL;
	if (role_is_heading(parent->role))
		belied |= HINT_CONTROL;
	if (box->hints & HINT_BODY)
		belied |= HINT_EXTRA | HINT_CHROME;
	/* Code has "comments" and "tags" of its own. */
	if (around & HINT_CODE ||
	    (box->hints & HINT_ID_ALONE &&
	     (role_is_heading(box->role) || role_is_heading(parent->role))))
		belied |= BOILERPLATE & ~HINT_HIDDEN;
	return belied;
}

static unsigned belied_by_text(const struct box *box, const struct tally *tally,
			       const struct tally *parent,
			       const struct tally *page)
{
	float share = tally->prose / (page->prose + 1);
	bool is_plain = tally->linked * 5 < tally->bytes;
	bool is_chapter = box->hints & HINT_ID_ALONE && tally->headings &&
			  tally->prose > 200;
	unsigned belied = tally->inside & HINT_OFFER ? 0 : HINT_GATE;

	if (is_hidden_page(tally, page, share))
		belied |= HINT_HIDDEN;
	if (is_wrapper(tally, box->hints, share))
		belied |= BOILERPLATE & ~HINT_HIDDEN;
	if (is_plain &&
	    parent->within & (HINT_MAIN | HINT_ARTICLE | HINT_BODY) &&
	    (is_chapter || (share > LARGE_SHARE && tally->prose > 600)))
		belied |= HINT_CHROME | HINT_EXTRA |
			  (is_chapter ? HINT_CONSENT | HINT_CREDIT : 0);
	/* A table named "market-share" has no buttons for sharing. */
	if (is_plain && (tally->inside | box->hints) & HINT_TABLE &&
	    tally->lines > 2)
		belied |= HINT_EXTRA | HINT_CREDIT;
	/* A long caption explains a figure, and a table's gives its units. */
	if (tally->prose > 300 * (float)tally->lines ||
	    (parent->inside & HINT_TABLE && !parent->headings))
		belied |= HINT_CAPTION;
	for (size_t i = 0; i < COUNT(limits); i++)
		if (tally->prose > limits[i].prose)
			belied |= limits[i].hints;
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
	mark_offers(layout, tallies);
	add_to_parents(layout, tallies);
	for (size_t i = 1; i < layout->boxes.len; i++) {
		const struct box *box = &layout->boxes.at[i];
		unsigned around = tallies[box->parent].within;
		unsigned hints = box->hints;

		if (hints & BOILERPLATE)
			hints &= ~(
				belied_by_place(box,
						&layout->boxes.at[box->parent],
						around) |
				belied_by_text(box, &tallies[i],
					       &tallies[box->parent], tallies));
		if (is_teaser(&tallies[i]) && !(around & HINT_BODY))
			hints |= HINT_TEASER;
		tallies[i].hints = hints & ~moot;
		tallies[i].within = around | tallies[i].hints;
	}
	return tallies;
}
