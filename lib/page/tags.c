#include "page/tags.h"

#include <assert.h>
#include <pthread.h>

#include "core/mem.h"
#include "page/hints.h"

/* The first stands for every element that is not listed. */
static const struct {
	const char *names;
	enum role role;
	unsigned hints;
	const char *alias;
} kinds[] = {
	{"span", ROLE_INLINE},
	{"button label", ROLE_INLINE, HINT_CONTROL},
	{"time", ROLE_INLINE, HINT_CREDIT},
	{"rt rp del s strike", ROLE_INLINE, HINT_HIDDEN},
	{"a", ROLE_LINK},
	{"sup", ROLE_SUPERSCRIPT},
	{"sub", ROLE_SUBSCRIPT},
	{"math mrow mi mn mo mtext", ROLE_MATH, 0, "span"},
	{"msup", ROLE_POWER, 0, "span"},
	{"msub msubsup", ROLE_INDEX, 0, "span"},
	{"mfrac", ROLE_FRACTION, 0, "span"},
	{"dl dt dd caption center address", ROLE_BLOCK},
	{"div section details summary figure", ROLE_BLOCK, 0, "div"},
	{"fieldset legend hgroup header", ROLE_BLOCK, 0, "div"},
	{"form", ROLE_BLOCK, HINT_CONTROL, "div"},
	{"main", ROLE_BLOCK, HINT_MAIN, "div"},
	{"article", ROLE_BLOCK, HINT_ARTICLE, "div"},
	{"nav aside footer menu", ROLE_BLOCK, HINT_CHROME, "div"},
	{"dialog", ROLE_BLOCK, HINT_EXTRA, "div"},
	{"figcaption", ROLE_BLOCK, HINT_CAPTION, "div"},
	{"noscript noframes", ROLE_BLOCK, HINT_HIDDEN, "div"},
	{"p", ROLE_PARAGRAPH},
	{"h1", ROLE_HEADLINE},
	{"h2 h3 h4 h5 h6", ROLE_HEADING},
	{"pre", ROLE_PREFORMATTED, HINT_CODE},
	{"blockquote ul", ROLE_GROUP},
	{"ol", ROLE_NUMBERED_LIST},
	{"li", ROLE_ITEM},
	{"table", ROLE_TABLE, HINT_TABLE},
	{"tr", ROLE_ROW},
	{"td", ROLE_CELL},
	{"th", ROLE_HEADER_CELL},
	{"br hr", ROLE_BREAK},
	{"html head body thead tbody tfoot", ROLE_IGNORED},
	{"img source track wbr area col param", ROLE_IGNORED},
	{"style svg select textarea template datalist", ROLE_SKIPPED},
	{"annotation annotation-xml video audio canvas", ROLE_SKIPPED},
	{"script", ROLE_SCRIPT},
	{"title", ROLE_TITLE},
	{"meta link", ROLE_META},
	{"base", ROLE_BASE},
	{"input", ROLE_INPUT},
	{"iframe frame embed", ROLE_FRAME},
};

static struct tag tags[TAG_LIMIT];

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
	struct tag *tag = tags;

	for (size_t i = 0; i < COUNT(kinds); i++) {
		for (struct str rest = str_of(kinds[i].names); rest.len;
		     tag++) {
			struct str name = str_cut(&rest, ' ');

			assert(tag < tags + TAG_LIMIT);
			*tag = (struct tag){"", kinds[i].role, kinds[i].hints,
					    kinds[i].alias};
			memcpy(tag->name, name.ptr, name.len);
			*slot_of(name) = tag;
		}
	}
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
