#include "page/references.h"

#include <cmark-gfm.h>

#define MAX_NAME_BYTES 32

/* HTML has about half as many. */
#define MAX_NAMES 4096

/* Browsers read these, and no others, without their ";". */
static const char may_be_unclosed[] =
	"&QUOT;&quot;&AMP;&amp;&LT;&lt;&GT;&gt;&nbsp;&iexcl;&cent;&pound;"
	"&curren;&yen;&brvbar;&sect;&uml;&COPY;&copy;&ordf;&laquo;&not;"
	"&shy;&REG;&reg;&macr;&deg;&plusmn;&sup2;&sup3;&acute;&micro;&para;"
	"&middot;&cedil;&sup1;&ordm;&raquo;&frac14;&frac12;&frac34;&iquest;"
	"&Agrave;&Aacute;&Acirc;&Atilde;&Auml;&Aring;&AElig;&Ccedil;&Egrave;"
	"&Eacute;&Ecirc;&Euml;&Igrave;&Iacute;&Icirc;&Iuml;&ETH;&Ntilde;"
	"&Ograve;&Oacute;&Ocirc;&Otilde;&Ouml;&times;&Oslash;&Ugrave;&Uacute;"
	"&Ucirc;&Uuml;&Yacute;&THORN;&szlig;&agrave;&aacute;&acirc;&atilde;"
	"&auml;&aring;&aelig;&ccedil;&egrave;&eacute;&ecirc;&euml;&igrave;"
	"&iacute;&icirc;&iuml;&eth;&ntilde;&ograve;&oacute;&ocirc;&otilde;"
	"&ouml;&divide;&oslash;&ugrave;&uacute;&ucirc;&uuml;&yacute;&thorn;"
	"&yuml;";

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
	char *whole =
		xasprintf("%.*s%s", STR_ARG(reference), closed ? "" : ";");

	if (closed || strstr(may_be_unclosed, whole)) {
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
