#include "page/sift.h"

#include "page/attributes.h"
#include "page/hints.h"
#include "page/references.h"

#define MAX_RUN_BYTES 1024
#define MAX_TAGS 1000000
#define MAX_SKELETON_BYTES (32 << 20)

struct sifter {
	struct str html;
	size_t at;
	struct sifted *out;
	struct references references;
	size_t tags;

	/* For each open inline element, latest lowest: whether it was kept. */
	uint64_t kept[TAG_LIMIT];
	/* For each open block that goes by "div", its own tag. */
	VEC(const struct tag *) divisions;
	size_t open[TAG_LIMIT];

	size_t preformatted;
	bool after_block; /* so white space means nothing */
	bool after_inline, at_seam;
	char last; /* byte of text */
};

/* Style sheets part "Price" from "12", but not "T" from "he". */
static bool needs_gap(char before, char after)
{
	if (ascii_is_upper(after))
		return ascii_is_lower(before) || ascii_is_digit(before) ||
		       (before && strchr(".:!?)%", before));
	return (ascii_is_digit(after) || after == '$') &&
	       ascii_is_lower(before);
}

/* Copies up to the next "<" or "&", with white space run together. */
static void add_text(struct sifter *s)
{
	struct str rest = str_slice(s->html, s->at, s->at + MAX_RUN_BYTES);
	struct str text = str_cut(&rest, '<');
	struct buf *skeleton = &s->out->skeleton;
	char *start = buf_reserve(skeleton, text.len + 1), *out = start;
	bool spaced = s->after_block || s->last == ' ';
	size_t at = 0;

	if (s->at_seam && !s->preformatted && needs_gap(s->last, *text.ptr))
		*out++ = ' ';
	for (; at < text.len && text.ptr[at] != '&'; at++) {
		char c = text.ptr[at];
		bool is_space = (unsigned char)c <= ' ';

		if ((unsigned char)c < ' ') {
			if (c == '\n' && s->preformatted)
				spaced = false;
			else if (ascii_is_space(c))
				c = ' ';
			else
				continue;
		}
		/* No branch: where a space falls cannot be predicted. */
		*out = c;
		out += !(is_space & spaced);
		spaced = is_space;
	}
	if (out > start) {
		s->last = out[-1];
		s->after_block = false;
	}
	s->at_seam = s->after_inline = false;
	skeleton->len += (size_t)(out - start);
	s->at += at;
}

static void skip_past(struct sifter *s, struct str end)
{
	size_t found = str_find(str_from(s->html, s->at), end);

	s->at = found == NOT_FOUND ? s->html.len : s->at + found + end.len;
}

/* Moves past the end tag, and returns what came before it. */
static struct str take_contents(struct sifter *s, const struct tag *tag)
{
	struct str all = str_from(s->html, s->at), rest = all;

	while (str_cut(&rest, '<'), rest.len) {
		if (*rest.ptr != '/' ||
		    !str_starts_nocase(str_from(rest, 1), tag->name))
			continue;
		s->at = s->html.len - rest.len;
		skip_past(s, STR(">"));
		return str_slice(all, 0, all.len - rest.len - 1);
	}
	/* Left open, only a script takes the rest of the page with it. */
	if (tag->role == ROLE_SCRIPT || str_is(STR("style"), tag->name))
		s->at = s->html.len;
	else
		s->open[tag_number(tag)]++;
	return (struct str){0};
}

static void add_tag(struct sifter *s, bool is_end, const struct tag *tag)
{
	struct buf *skeleton = &s->out->skeleton;
	const char *name = tag->role == ROLE_INLINE ? "span"
			   : tag->alias		    ? tag->alias
						    : tag->name;

	buf_add(skeleton, is_end ? STR("</") : STR("<"));
	buf_puts(skeleton, name);
	buf_putc(skeleton, '>');
	s->out->end_tags += is_end;
	s->after_block |= role_is_block(tag->role);
}

static bool is_division(const struct tag *tag)
{
	return tag->role == ROLE_BLOCK && tag->alias;
}

static void close_element(struct sifter *s, const struct tag *tag)
{
	size_t number = tag_number(tag);
	bool kept = true;

	if (!role_is_block(tag->role)) {
		kept = s->kept[number] & 1;
		s->kept[number] >>= 1;
		s->after_inline = true;
	} else if (is_division(tag)) {
		/* Whatever was left open inside it ends with it. */
		while (s->open[number] && s->divisions.len) {
			const struct tag *inner =
				s->divisions.at[--s->divisions.len];

			s->open[tag_number(inner)]--;
			add_tag(s, true, inner);
			if (inner == tag)
				break;
		}
		return;
	} else if (tag->role == ROLE_PREFORMATTED && s->preformatted) {
		s->preformatted--;
	}
	if (kept && tag->role != ROLE_BREAK)
		add_tag(s, true, tag);
}

static void open_element(struct sifter *s, const struct tag *tag,
			 const struct attributes *found)
{
	struct element element = {tag->role, tag->hints | found->hints,
				  found->columns, found->rows, found->start};
	size_t number = tag_number(tag);

	if (found->id_hints && !element.hints)
		element.hints = HINT_ID_ALONE;
	element.hints |= found->id_hints;
	if (tag->role == ROLE_LINK && !found->address.ptr)
		element.role = ROLE_INLINE;
	else if (tag->role == ROLE_LINK && str_starts(found->address, "#"))
		element.role = ROLE_ANCHOR;
	if (!role_is_block(tag->role)) {
		bool kept = element.role != ROLE_INLINE || element.hints;

		s->at_seam |= s->after_inline;
		if (found->self_closing && tag->role != ROLE_LINK)
			return;
		s->kept[number] = s->kept[number] << 1 | kept;
		if (!kept)
			return;
	} else if (is_division(tag)) {
		vec_push(&s->divisions, tag);
		s->open[number]++;
	}
	s->preformatted += tag->role == ROLE_PREFORMATTED;
	vec_push(&s->out->elements, element);
	add_tag(s, false, tag);
}

static void take_script(struct sifted *out, struct str type, struct str script)
{
	if (str_find_nocase(type, STR("ld+json")) != NOT_FOUND) {
		vec_push(&out->linked_data, script);
	} else if (str_ends(type, "json")) {
		vec_push(&out->payloads, script);
	} else {
		out->has_script = true;
		out->last_script = script;
		if (str_starts(str_trim(script), "window.__"))
			vec_push(&out->payloads, script);
	}
}

static bool is_inside(const struct sifter *s, const char *name)
{
	return s->open[tag_number(tag_find(str_of(name)))];
}

static void take_meta(struct sifter *s, const struct attributes *found)
{
	struct meta meta = {found->name, found->content.len ? found->content
							    : found->address};

	if (!is_inside(s, "noscript"))
		vec_push(&s->out->metas, meta);
}

static void start_tag(struct sifter *s, const struct tag *tag,
		      const struct attributes *found)
{
	struct sifted *out = s->out;
	/* One that was never closed must not cost another search each time. */
	bool has_contents = !found->self_closing && !s->open[tag_number(tag)];

	switch (tag->role) {
	case ROLE_IGNORED:
		break;
	case ROLE_SKIPPED:
		if (has_contents)
			take_contents(s, tag);
		break;
	case ROLE_SCRIPT:
		take_script(out, found->type,
			    has_contents ? take_contents(s, tag) : STR(""));
		break;
	case ROLE_TITLE:
		if (has_contents) {
			struct str title = take_contents(s, tag);

			out->title = out->title.len ? out->title : title;
		}
		break;
	case ROLE_META:
		take_meta(s, found);
		break;
	case ROLE_BASE:
		out->base = out->base.len ? out->base : found->address;
		break;
	case ROLE_INPUT:
		out->has_password |= str_is_nocase(found->type, "password");
		break;
	case ROLE_FRAME:
		if (!out->frame.len && !(found->hints & HINT_HIDDEN))
			out->frame = found->address;
		if (has_contents && str_is(STR("iframe"), tag->name))
			take_contents(s, tag);
		break;
	default:
		if (found->datetime.len && tag->hints & HINT_CREDIT &&
		    is_inside(s, "article"))
			vec_push(&out->metas,
				 (struct meta){found->name.len ? found->name
							       : STR("time"),
					       found->datetime});
		open_element(s, tag, found);
	}
}

static void read_tag(struct sifter *s, bool is_end)
{
	size_t start = s->at + 1 + is_end, end = start;
	struct attributes found;

	while (end < s->html.len && s->html.ptr[end] != '>' &&
	       s->html.ptr[end] != '/' && !ascii_is_space(s->html.ptr[end]))
		end++;
	const struct tag *tag = tag_find(str_slice(s->html, start, end));

	s->tags += !is_end;
	s->at = attributes_read(s->html, end, &found);
	if (!is_end)
		start_tag(s, tag, &found);
	else if (tag->role < ROLE_IGNORED)
		close_element(s, tag);
}

static void read_markup(struct sifter *s)
{
	struct str rest = str_from(s->html, s->at + 1);
	char first = str_at(rest, 0);

	if (ascii_is_alpha(first) ||
	    (first == '/' && ascii_is_alpha(str_at(rest, 1)))) {
		read_tag(s, first == '/');
	} else if (str_starts(rest, "!--")) {
		skip_past(s, STR("-->"));
	} else if (first == '!' || first == '?' || first == '/') {
		skip_past(s, STR(">"));
	} else {
		buf_puts(&s->out->skeleton, "&#60;");
		s->at++;
		s->last = '<';
		s->after_block = false;
	}
}

void sift(struct str html, struct sifted *sifted)
{
	struct sifter s = {.html = html, .out = sifted};

	*sifted = (struct sifted){0};
	buf_reserve(&sifted->skeleton, html.len / 4);
	buf_puts(&sifted->skeleton, "<body>");
	while (s.at < html.len && s.tags < MAX_TAGS &&
	       sifted->skeleton.len < MAX_SKELETON_BYTES) {
		if (html.ptr[s.at] == '<') {
			read_markup(&s);
		} else if (html.ptr[s.at] == '&') {
			s.at += references_rewrite(&s.references,
						   str_from(html, s.at),
						   &sifted->skeleton);
			s.last = '&';
			s.after_block = false;
		} else {
			add_text(&s);
		}
	}
	buf_puts(&sifted->skeleton, "</body>");
	sifted->cut = s.at < html.len;
	vec_release(&s.divisions);
	references_release(&s.references);
}

struct str sifted_meta(const struct sifted *sifted, const char *name)
{
	struct str wanted = str_of(name);

	for (size_t i = 0; i < sifted->metas.len; i++)
		if (sifted->metas.at[i].content.len &&
		    str_equal_nocase(sifted->metas.at[i].name, wanted))
			return sifted->metas.at[i].content;
	return (struct str){0};
}

void sifted_release(struct sifted *sifted)
{
	buf_release(&sifted->skeleton);
	vec_release(&sifted->elements);
	vec_release(&sifted->metas);
	vec_release(&sifted->linked_data);
	vec_release(&sifted->payloads);
}
