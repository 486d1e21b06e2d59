#include "page/layout.h"

#include "core/utf8.h"
#include "page/charset.h"
#include "page/hints.h"
#include "page/rows.h"
#include "page/sax.h"

/*
 * libxml2 searches the open elements at each end tag, so the more end tags a
 * page has, the less deeply it may nest.
 */
#define NESTING_BUDGET 400000000
#define MAX_DEPTH 100000
#define MAX_PARTS 1000000

/* An open element. */
struct frame {
	uint32_t box;
	enum role role, block_role;
	size_t text_start;
	unsigned children; /* or the number of a list's last item */
	bool linked, muted, preformatted;
};

struct builder {
	const struct sifted *sifted;
	struct layout *layout;
	size_t next_element, max_depth;
	VEC(struct frame) frames;
	VEC(struct grid) tables;
	size_t spare; /* see grid_end_row() */

	struct line line;  /* being filled */
	size_t line_depth; /* of the innermost frame open since it began */
	bool wants_space;  /* before any more text */
	unsigned item;	   /* to mark the next line with: a number or BULLET */
};

#define BULLET UINT32_MAX

static struct frame *top(const struct builder *b)
{
	return &b->frames.at[b->frames.len - 1];
}

static bool line_is_empty(const struct builder *b)
{
	return b->layout->text.len == b->line.start;
}

static void check_limits(struct builder *b)
{
	if (b->frames.len > b->max_depth ||
	    b->layout->boxes.len + b->layout->lines.len > MAX_PARTS)
		b->layout->cut = true;
}

static void end_line(struct builder *b)
{
	struct buf *text = &b->layout->text;

	if (!line_is_empty(b)) {
		b->line.length = (uint32_t)text->len - b->line.start;
		b->line.linked = MIN(b->line.linked, b->line.length);
		vec_push(&b->layout->lines, b->line);
		buf_putc(text, '\n');
	}
	b->line = (struct line){.start = (uint32_t)text->len};
	b->wants_space = false;
}

static void add_words(struct builder *b, struct str words)
{
	struct buf *text = &b->layout->text;
	size_t start = text->len;

	if (line_is_empty(b)) {
		b->line_depth = b->frames.len;
		b->line.role = top(b)->block_role;
		if (b->item == BULLET)
			buf_puts(text, "- ");
		else if (b->item)
			buf_printf(text, "%u. ", b->item);
		b->item = 0;
	} else if (b->wants_space) {
		buf_putc(text, ' ');
	}
	b->wants_space = false;
	b->line.box = b->frames.at[b->line_depth - 1].box;
	buf_add(text, words);
	if (top(b)->linked)
		b->line.linked += (uint32_t)(text->len - start);
}

static bool is_blank(int32_t c)
{
	return c <= ' ' || c == 0xa0 || (c >= 0x2000 && c <= 0x200a) ||
	       c == 0x2028 || c == 0x2029 || c == 0x202f || c == 0x3000;
}

/* Soft hyphens and marks of no width, which would split a word for a search. */
static bool is_invisible(int32_t c)
{
	return c == 0xad || c == 0x200b || c == 0x200e || c == 0x200f ||
	       c == 0x2060 || c == 0xfeff;
}

static bool is_c1_control(int32_t c)
{
	return c >= 0x80 && c < 0xa0;
}

/* Pages write "&#150;" for the dash that Windows-1252 has there. */
static void add_c1_control(struct builder *b, char byte)
{
	struct buf meant = {0};

	charset_convert((struct str){&byte, 1}, "CP1252", &meant);
	add_words(b, buf_str(&meant));
	buf_release(&meant);
}

/* The length of the run that needs no change, with no space at either end. */
static size_t plain_length(struct str text)
{
	size_t at = 0, length = 0;
	bool spaced = true;

	while (length < text.len) {
		int32_t c = utf8_next(text, &at);

		if ((c < ' ') | ((c == ' ') & spaced) ||
		    (c >= 0x80 &&
		     (is_blank(c) || is_invisible(c) || is_c1_control(c))))
			break;
		spaced = c == ' ';
		length = at;
	}
	return length - (length && spaced);
}

static void on_text(void *builder, const xmlChar *bytes, int count)
{
	struct builder *b = builder;
	struct str text = {(const char *)bytes, (size_t)count};

	if (top(b)->muted || b->layout->cut)
		return;
	for (size_t at = 0; at < text.len;) {
		size_t length = plain_length(str_from(text, at));

		if (length) {
			add_words(b, str_slice(text, at, at + length));
			at += length;
			continue;
		}
		int32_t c = utf8_next(text, &at);

		if (c == '\n' && top(b)->preformatted)
			end_line(b);
		else if (is_c1_control(c))
			add_c1_control(b, (char)c);
		else if (is_blank(c))
			b->wants_space = true;
	}
	check_limits(b);
}

/* MathML gives a power, an index or a fraction as its two parts. */
static enum role role_in_formula(struct builder *b, enum role role)
{
	struct frame *parent = top(b);

	if (parent->role < ROLE_POWER || parent->role > ROLE_FRACTION ||
	    !parent->children++)
		return role;
	b->wants_space = false;
	if (parent->role == ROLE_FRACTION) {
		on_text(b, (const xmlChar *)"/", 1);
		return role;
	}
	return parent->role == ROLE_INDEX && parent->children == 2
		       ? ROLE_SUBSCRIPT
		       : ROLE_SUPERSCRIPT;
}

static struct grid *open_table(const struct builder *b)
{
	return b->tables.len ? &b->tables.at[b->tables.len - 1] : NULL;
}

static void start_block(struct builder *b, const struct element *element)
{
	struct grid *table = open_table(b);
	struct frame *parent = top(b);

	end_line(b);
	if (element->role == ROLE_ITEM) {
		b->item = parent->role == ROLE_NUMBERED_LIST
				  ? ++parent->children
				  : BULLET;
	} else if (element->role == ROLE_TABLE) {
		if (table)
			table->holds_table = true;
		vec_push(&b->tables, (struct grid){0});
	} else if (table && (element->role == ROLE_CELL ||
			     element->role == ROLE_HEADER_CELL)) {
		vec_push(&table->cells,
			 (struct cell){b->layout->lines.len, element->columns,
				       element->rows,
				       element->role == ROLE_HEADER_CELL});
	}
}

static void end_block(struct builder *b, const struct frame *frame)
{
	struct grid *table = open_table(b);

	end_line(b);
	if (frame->role == ROLE_ITEM)
		b->item = 0;
	if (!table || (frame->role != ROLE_ROW && frame->role != ROLE_TABLE))
		return;
	grid_end_row(table, b->layout, frame->box, &b->spare);
	b->line.start = (uint32_t)b->layout->text.len;
	if (frame->role == ROLE_TABLE) {
		grid_release(table);
		b->tables.len--;
	}
}

static void push_frame(struct builder *b, const struct element *element)
{
	struct frame frame = *top(b);
	struct box box = {frame.box, 0, element->role, element->hints};

	if (role_is_block(element->role)) {
		start_block(b, element);
		frame.muted = false;
		frame.block_role = element->role;
	} else {
		box.role = role_in_formula(b, element->role);
		frame.muted |= (element->hints & HINT_HIDDEN) != 0;
		/* It is hidden in favour of a picture of it. */
		frame.muted &= element->role != ROLE_MATH;
	}
	frame.box = (uint32_t)b->layout->boxes.len;
	frame.role = box.role;
	frame.text_start = b->layout->text.len;
	frame.children = element->start ? element->start - 1U : 0;
	frame.linked |=
		box.role == ROLE_LINK ||
		(box.role == ROLE_ANCHOR && !role_is_heading(frame.block_role));
	frame.preformatted |= box.role == ROLE_PREFORMATTED;
	vec_push(&b->layout->boxes, box);
	vec_push(&b->frames, frame);
}

/* A raised link, or a link that is all raised, leads to a note. */
static bool is_note(const struct builder *b)
{
	const struct frame *frame = top(b), *parent = frame - 1;
	const struct box *last = &b->layout->boxes.at[b->layout->boxes.len - 1];

	return role_is_link(last->role) ||
	       (role_is_link(parent->role) &&
		parent->text_start == frame->text_start);
}

static void pop_frame(struct builder *b)
{
	const struct frame *frame = top(b);
	bool raised = frame->role == ROLE_SUPERSCRIPT;
	bool is_on_line = frame->text_start > b->line.start;

	if (role_is_block(frame->role))
		end_block(b, frame);
	else if (is_on_line && (raised || frame->role == ROLE_SUBSCRIPT))
		notation_mark(&b->layout->text, frame->text_start, raised,
			      is_note(b));
	b->layout->boxes.at[frame->box].end = (uint32_t)b->layout->boxes.len;
	b->frames.len--;
	b->line_depth = MIN(b->line_depth, b->frames.len);
}

/* The only elements that libxml2 reports and the sifter did not list. */
static bool is_implied(const xmlChar *name)
{
	return !strcmp((const char *)name, "body") ||
	       !strcmp((const char *)name, "html");
}

static void on_start(void *builder, const xmlChar *name,
		     const xmlChar **attributes)
{
	struct builder *b = builder;

	(void)attributes;
	if (b->layout->cut || is_implied(name) ||
	    b->next_element == b->sifted->elements.len)
		return;
	push_frame(b, &b->sifted->elements.at[b->next_element++]);
	check_limits(b);
}

static void on_end(void *builder, const xmlChar *name)
{
	struct builder *b = builder;

	if (!b->layout->cut && !is_implied(name) && b->frames.len > 1)
		pop_frame(b);
}

void layout_build(const struct sifted *sifted, struct layout *layout)
{
	xmlSAXHandler handler = {.startElement = on_start,
				 .endElement = on_end,
				 .characters = on_text,
				 .ignorableWhitespace = on_text};
	struct builder b = {
		.sifted = sifted,
		.layout = layout,
		.max_depth =
			MIN(MAX_DEPTH, NESTING_BUDGET / (sifted->end_tags + 1)),
		.spare = sifted->skeleton.len,
	};

	*layout = (struct layout){0};
	buf_reserve(&layout->text, sifted->skeleton.len);
	vec_push(&layout->boxes, (struct box){.role = ROLE_BLOCK});
	vec_push(&b.frames,
		 (struct frame){.role = ROLE_BLOCK, .block_role = ROLE_BLOCK});
	sax_parse_html(&handler, &b, buf_str(&sifted->skeleton), &layout->cut);
	while (b.frames.len)
		pop_frame(&b);
	layout->cut |= sifted->cut;
	vec_release(&b.frames);
	vec_release(&b.tables);
}

void layout_release(struct layout *layout)
{
	buf_release(&layout->text);
	vec_release(&layout->boxes);
	vec_release(&layout->lines);
}

void layout_flatten(struct str html, struct buf *out)
{
	struct sifted sifted;
	struct layout layout;

	sift(html, &sifted);
	layout_build(&sifted, &layout);
	buf_add(out, buf_str(&layout.text));
	layout_release(&layout);
	sifted_release(&sifted);
}

char *layout_phrase(struct str html)
{
	struct buf text = {0};

	html = str_trim(html);
	if (plain_length(html) == html.len &&
	    str_find(html, STR("&")) == NOT_FOUND &&
	    str_find(html, STR("<")) == NOT_FOUND)
		return html.len ? str_dup(html) : NULL;
	layout_flatten(html, &text);
	if (!text.len)
		return NULL;
	text.len--;
	for (size_t i = 0; i < text.len; i++)
		if (text.ptr[i] == '\n')
			text.ptr[i] = ' ';
	return buf_detach(&text);
}
