#include "markdown/tags.h"

#include "markdown/phrase.h"
#include "text/wordlist.h"

static const struct {
	const char *names;
	enum tag_kind kind;
} tags[] = {
	{"|a|b|i|u|s|em|strong|span|font|small|sub|sup|mark|cite|img|center|div"
	 "|details|ul|ol|table|thead|tbody|figure|blockquote|section|code|",
	 TAG_INVISIBLE},
	{"|br|p|li|hr|summary|figcaption|h1|h2|h3|h4|h5|h6|", TAG_BREAK},
	{"|td|th|", TAG_CELL},
	{"|tr|", TAG_ROW},
};

/* What a reader never sees, from the opening to the closing. */
static const struct {
	const char *opening, *closing;
} hidden[] = {
	{"<!--", "-->"},
	{"<span style=\"display:none", "</span>"},
	{"<span style=\"display: none", "</span>"},
	{"<div style=\"display:none", "</div>"},
	{"<div style=\"display: none", "</div>"},
	{"<think>", "</think>"},
	{"<thinking>", "</thinking>"},
	{"<style>", "</style>"},
};

static size_t hidden_end(struct str text, size_t at, uint32_t *unclosed)
{
	struct str rest = str_from(text, at);

	for (size_t i = 0; i < COUNT(hidden); i++) {
		if (*unclosed & 1U << i || !str_starts(rest, hidden[i].opening))
			continue;

		size_t closing = str_find(rest, str_of(hidden[i].closing));

		if (closing != NOT_FOUND)
			return at + closing + strlen(hidden[i].closing);
		*unclosed |= 1U << i;
	}
	return 0;
}

/* Takes in the element's text, where the next tag is its `closing`. */
static bool read_element(struct str text, const char *closing, struct tag *tag)
{
	size_t end = phrase_find(text, tag->end, "<\n");

	if (!str_starts_nocase(str_from(text, end), closing))
		return false;
	tag->inside = (struct span){tag->end, end};
	tag->end = end + strlen(closing);
	return true;
}

struct tag tag_read(struct str text, size_t at, uint32_t *unclosed)
{
	struct tag tag = {TAG_INVISIBLE, hidden_end(text, at, unclosed)};

	if (tag.end)
		return tag;

	bool closes = str_at(text, at + 1) == '/';
	struct str name = phrase_word_at(text, at + 1 + closes);
	size_t after = at + 1 + closes + name.len;
	size_t close = phrase_find(text, after, "<>\n");
	struct str attributes = str_trim(str_slice(text, after, close));

	tag = (struct tag){TAG_NONE, close + 1};
	if (str_at(text, close) != '>' || !strchr(" />", text.ptr[after]) ||
	    (attributes.len > 1 &&
	     !memchr(attributes.ptr, '=', attributes.len)))
		return tag;
	for (size_t i = 0; i < COUNT(tags); i++)
		if (wordlist_has(tags[i].names, name))
			tag.kind = tags[i].kind;
	if (tag.kind == TAG_CELL && !closes)
		tag.kind = TAG_INVISIBLE;
	if (closes)
		return tag;

	size_t href =
		str_find_nocase(str_slice(text, after, close), STR("href="));

	if (str_is_nocase(name, "sup") && read_element(text, "</sup>", &tag)) {
		tag.kind = TAG_SUPERSCRIPT;
	} else if (str_is_nocase(name, "a") && href != NOT_FOUND) {
		href = phrase_skip(text, after + href + strlen("href="), "\"'");
		tag.kind = TAG_LINK;
		tag.address =
			(struct span){href, phrase_find(text, href, "\"'> ")};
		read_element(text, "</a>", &tag);
	}
	return tag;
}
