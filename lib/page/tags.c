#include "page/tags.h"

#include <pthread.h>

#include "core/mem.h"
#include "page/hints.h"

/* The first stands for every element that is not listed. */
static const struct tag tags[] = {
	{"span", ROLE_INLINE},
	{"a", ROLE_LINK},
	{"sup", ROLE_SUPERSCRIPT},
	{"sub", ROLE_SUBSCRIPT},
	{"button", ROLE_INLINE, HINT_CONTROL},
	{"label", ROLE_INLINE, HINT_CONTROL},
	{"time", ROLE_INLINE, HINT_CREDIT},
	{"rt", ROLE_INLINE, HINT_HIDDEN},
	{"rp", ROLE_INLINE, HINT_HIDDEN},
	{"del", ROLE_INLINE, HINT_HIDDEN},
	{"s", ROLE_INLINE, HINT_HIDDEN},
	{"strike", ROLE_INLINE, HINT_HIDDEN},
	{"math", ROLE_MATH, 0, "span"},
	{"mrow", ROLE_MATH, 0, "span"},
	{"mi", ROLE_MATH, 0, "span"},
	{"mn", ROLE_MATH, 0, "span"},
	{"mo", ROLE_MATH, 0, "span"},
	{"mtext", ROLE_MATH, 0, "span"},
	{"msup", ROLE_POWER, 0, "span"},
	{"msub", ROLE_INDEX, 0, "span"},
	{"msubsup", ROLE_INDEX, 0, "span"},
	{"mfrac", ROLE_FRACTION, 0, "span"},
	{"div", ROLE_BLOCK, 0, "div"},
	{"dl", ROLE_BLOCK},
	{"dt", ROLE_BLOCK},
	{"dd", ROLE_BLOCK},
	{"caption", ROLE_BLOCK},
	{"center", ROLE_BLOCK},
	{"address", ROLE_BLOCK},
	{"section", ROLE_BLOCK, 0, "div"},
	{"details", ROLE_BLOCK, 0, "div"},
	{"summary", ROLE_BLOCK, 0, "div"},
	{"figure", ROLE_BLOCK, 0, "div"},
	{"fieldset", ROLE_BLOCK, 0, "div"},
	{"legend", ROLE_BLOCK, 0, "div"},
	{"hgroup", ROLE_BLOCK, 0, "div"},
	{"form", ROLE_BLOCK, HINT_CONTROL, "div"},
	{"main", ROLE_BLOCK, HINT_MAIN, "div"},
	{"article", ROLE_BLOCK, HINT_ARTICLE, "div"},
	{"header", ROLE_BLOCK, HINT_HEADER, "div"},
	{"nav", ROLE_BLOCK, HINT_CHROME, "div"},
	{"aside", ROLE_BLOCK, HINT_CHROME, "div"},
	{"footer", ROLE_BLOCK, HINT_CHROME, "div"},
	{"menu", ROLE_BLOCK, HINT_CHROME, "div"},
	{"dialog", ROLE_BLOCK, HINT_EXTRA, "div"},
	{"figcaption", ROLE_BLOCK, HINT_CAPTION, "div"},
	{"noscript", ROLE_BLOCK, HINT_HIDDEN, "div"},
	{"noframes", ROLE_BLOCK, HINT_HIDDEN, "div"},
	{"p", ROLE_PARAGRAPH},
	{"h1", ROLE_HEADLINE},
	{"h2", ROLE_HEADING},
	{"h3", ROLE_HEADING},
	{"h4", ROLE_HEADING},
	{"h5", ROLE_HEADING},
	{"h6", ROLE_HEADING},
	{"pre", ROLE_PREFORMATTED, HINT_CODE},
	{"blockquote", ROLE_QUOTE},
	{"ul", ROLE_LIST},
	{"ol", ROLE_NUMBERED_LIST},
	{"li", ROLE_ITEM},
	{"table", ROLE_TABLE, HINT_TABLE},
	{"tr", ROLE_ROW},
	{"td", ROLE_CELL},
	{"th", ROLE_HEADER_CELL},
	{"br", ROLE_BREAK},
	{"hr", ROLE_BREAK},
	{"html", ROLE_IGNORED},
	{"head", ROLE_IGNORED},
	{"body", ROLE_IGNORED},
	{"link", ROLE_META},
	{"img", ROLE_IGNORED},
	{"source", ROLE_IGNORED},
	{"track", ROLE_IGNORED},
	{"wbr", ROLE_IGNORED},
	{"area", ROLE_IGNORED},
	{"col", ROLE_IGNORED},
	{"param", ROLE_IGNORED},
	{"thead", ROLE_IGNORED},
	{"tbody", ROLE_IGNORED},
	{"tfoot", ROLE_IGNORED},
	{"style", ROLE_SKIPPED},
	{"svg", ROLE_SKIPPED},
	{"select", ROLE_SKIPPED},
	{"textarea", ROLE_SKIPPED},
	{"template", ROLE_SKIPPED},
	{"datalist", ROLE_SKIPPED},
	{"annotation", ROLE_SKIPPED},
	{"annotation-xml", ROLE_SKIPPED},
	{"video", ROLE_SKIPPED},
	{"audio", ROLE_SKIPPED},
	{"canvas", ROLE_SKIPPED},
	{"script", ROLE_SCRIPT},
	{"title", ROLE_TITLE},
	{"meta", ROLE_META},
	{"base", ROLE_BASE},
	{"input", ROLE_INPUT},
	{"iframe", ROLE_FRAME},
	{"frame", ROLE_FRAME},
	{"embed", ROLE_FRAME},
};

_Static_assert(COUNT(tags) <= TAG_LIMIT, "too many tags");

/* A page asks thousands of times, so this is cheaper than core/intern.h. */
static const struct tag *slots[1024];

static const struct tag **slot_of(struct str name)
{
	char lower[sizeof(tags->name)] = "";
	size_t hash = 0;

	for (size_t i = 0; i < MIN(name.len, sizeof(lower)); i++) {
		lower[i] = ascii_lower(name.ptr[i]);
		hash = hash * 37 + (unsigned char)lower[i];
	}
	while (slots[hash %= COUNT(slots)] &&
	       memcmp(lower, slots[hash]->name, sizeof(lower)) != 0)
		hash++;
	return &slots[hash];
}

static void fill_slots(void)
{
	for (size_t i = 0; i < COUNT(tags); i++)
		*slot_of(str_of(tags[i].name)) = &tags[i];
}

const struct tag *tag_find(struct str name)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, fill_slots);
	const struct tag *found = *slot_of(name);
	return found ? found : tags;
}

size_t tag_number(const struct tag *tag)
{
	return (size_t)(tag - tags);
}
