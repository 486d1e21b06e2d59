#include "page/references.h"

#include <cmark-gfm.h>
#include <libxml/HTMLparser.h>

#include "text/pattern.h"

#define MAX_NAME_BYTES 32

/* HTML has about half as many. */
#define MAX_NAMES 4096

/* Browsers read only those of Latin-1 without their ";", a few in capitals. */
static bool may_be_unclosed(const char *name)
{
	static struct pattern capitals = {"^(AMP|COPY|GT|LT|QUOT|REG)$"};
	const htmlEntityDesc *known = htmlEntityLookup((const xmlChar *)name);

	return known ? known->value <= 0xff
		     : pattern_find(&capitals, str_of(name), 0, NULL);
}

static void add_escaped(struct buf *out, struct str text)
{
	for (size_t i = 0; i < text.len; i++)
		if (text.ptr[i] == '<' || text.ptr[i] == '&')
			buf_printf(out, "&#%d;", text.ptr[i]);
		else
			buf_putc(out, text.ptr[i]);
}

/* cmark has HTML 5's table. */
static void look_up(struct str reference, struct buf *out)
{
	bool closed = str_ends(reference, ";");
	char *name = str_dup(str_slice(reference, 1, reference.len - closed));
	char *whole = xasprintf("&%s;", name);

	if (closed || may_be_unclosed(name)) {
		cmark_node *document =
			cmark_parse_document(whole, strlen(whole), 0);
		cmark_node *text = cmark_node_first_child(
			cmark_node_first_child(document));

		add_escaped(out, str_of(cmark_node_get_literal(text)));
		cmark_node_free(document);
	} else {
		add_escaped(out, reference);
	}
	free(whole);
	free(name);
}

size_t references_rewrite(struct references *known, struct str text,
			  struct buf *out)
{
	size_t length = 1;

	while (length <= MAX_NAME_BYTES && ascii_is_alnum(str_at(text, length)))
		length++;
	/* A number is left to libxml2, and "&copy=1" is part of an address. */
	if (length == 1 || str_at(text, length) == '=' ||
	    known->meanings.len == MAX_NAMES) {
		buf_puts(out, str_at(text, 1) == '#' ? "&" : "&#38;");
		return 1;
	}
	text.len = length + (str_at(text, length) == ';');
	size_t number = intern_add(&known->names, text);

	if (number == known->meanings.len) {
		vec_push(&known->meanings, (struct buf){0});
		look_up(text, &known->meanings.at[number]);
	}
	buf_add(out, buf_str(&known->meanings.at[number]));
	return text.len;
}

void references_release(struct references *known)
{
	for (size_t i = 0; i < known->meanings.len; i++)
		buf_release(&known->meanings.at[i]);
	vec_release(&known->meanings);
	intern_release(&known->names);
}
