#include "page/attributes.h"

#include "core/mem.h"
#include "page/hints.h"

/* A longer id is surely a heading's words, made into an anchor. */
#define MAX_ID 28

static bool style_has(struct str style, struct str property, const char *value)
{
	size_t at = str_find(style, property);

	return at != NOT_FOUND && str_at(style, at - 1) != '-' &&
	       str_starts(str_trim(str_from(style, at + property.len)), value);
}

static uint16_t small_number(struct str value)
{
	unsigned number = 0;

	for (size_t i = 0; i < 4 && ascii_is_digit(str_at(value, i)); i++)
		number = number * 10 + (unsigned)(value.ptr[i] - '0');
	return (uint16_t)number;
}

/* Inlined, so that most names fail at their length. */
static inline __attribute__((always_inline)) bool is(struct str name,
						     const char *known)
{
	return name.len == strlen(known) && ascii_lower(*name.ptr) == *known &&
	       (memcmp(name.ptr, known, strlen(known)) == 0 ||
		str_is_nocase(name, known));
}

static void take(struct attributes *found, struct str name, struct str value)
{
	if (is(name, "class") || is(name, "role")) {
		found->hints |= hints_of_names(value);
	} else if (is(name, "href") || is(name, "src")) {
		found->address = value;
	} else if (is(name, "id")) {
		/* React sends a slow part hidden, to be placed later. */
		if (str_starts(value, "S:"))
			found->hints |= HINT_STREAMED;
		else if (value.len <= MAX_ID)
			found->id_hints = hints_of_names(value);
	} else if (is(name, "style")) {
		if (style_has(value, STR("display:"), "none") ||
		    style_has(value, STR("visibility:"), "hidden"))
			found->hints |= HINT_HIDDEN;
	} else if (is(name, "hidden")) {
		found->hints |= str_is(value, "until-found") ? 0 : HINT_HIDDEN;
	} else if (is(name, "aria-hidden")) {
		found->hints |= str_is(value, "true") ? HINT_HIDDEN : 0;
	} else if (is(name, "itemprop")) {
		found->hints |= hints_of_names(value);
		found->name = found->name.len ? found->name : value;
	} else if (is(name, "name") || is(name, "property") ||
		   is(name, "http-equiv") || is(name, "rel")) {
		found->name = value;
	} else if (is(name, "itemtype")) {
		if (str_ends(value, "ForumPosting") ||
		    str_ends(value, "QAPage"))
			found->hints |= HINT_THREAD;
	} else if (is(name, "content")) {
		found->content = value;
	} else if (is(name, "type")) {
		found->type = value;
	} else if (is(name, "datetime")) {
		found->datetime = value;
	} else if (is(name, "colspan")) {
		found->columns = small_number(value);
	} else if (is(name, "rowspan")) {
		found->rows = small_number(value);
	} else if (is(name, "start")) {
		found->start = small_number(value);
	}
}

static size_t skip_space(struct str html, size_t at)
{
	while (at < html.len && ascii_is_space(html.ptr[at]))
		at++;
	return at;
}

static struct str read_value(struct str html, size_t *at)
{
	size_t start = *at;
	char quote = str_at(html, start);

	if (quote == '"' || quote == '\'') {
		const char *end = memchr(html.ptr + start + 1, quote,
					 html.len - start - 1);

		*at = end ? (size_t)(end - html.ptr) + 1 : html.len;
		return str_slice(html, start + 1, *at - 1);
	}
	while (*at < html.len && html.ptr[*at] != '>' &&
	       !ascii_is_space(html.ptr[*at]))
		++*at;
	return str_slice(html, start, *at);
}

size_t attributes_read(struct str html, size_t at, struct attributes *found)
{
	static const bool ends_name[256] = {
		[' '] = true,  ['\t'] = true, ['\n'] = true, ['\r'] = true,
		['\f'] = true, ['/'] = true,  ['>'] = true,  ['='] = true,
	};

	*found = (struct attributes){0};
	while ((at = skip_space(html, at)) < html.len && html.ptr[at] != '>') {
		size_t start = at++;
		struct str value = {0};

		found->self_closing = html.ptr[start] == '/';
		if (found->self_closing)
			continue;
		while (at < html.len && !ends_name[(unsigned char)html.ptr[at]])
			at++;
		struct str name = {html.ptr + start, at - start};

		at = skip_space(html, at);
		if (str_at(html, at) == '=') {
			at = skip_space(html, at + 1);
			value = read_value(html, &at);
		}
		take(found, name, value);
	}
	return MIN(at + 1, html.len);
}
