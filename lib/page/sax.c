#include "page/sax.h"

#include <libxml/HTMLparser.h>
#include <pthread.h>

#include "core/diag.h"

#define CHUNK_BYTES 65536
#define MAX_XML_DEPTH 10000
#define MAX_XML_ATTRIBUTES 1000

static pthread_once_t once = PTHREAD_ONCE_INIT;

static struct str next_chunk(struct str *rest)
{
	struct str chunk = str_slice(*rest, 0, CHUNK_BYTES);

	*rest = str_from(*rest, chunk.len);
	return chunk;
}

void sax_parse_html(xmlSAXHandler *handler, void *context, struct str html,
		    const bool *stop)
{
	pthread_once(&once, xmlInitParser);
	htmlParserCtxtPtr parser = htmlCreatePushParserCtxt(
		handler, context, NULL, 0, NULL, XML_CHAR_ENCODING_UTF8);

	if (!parser)
		diag_die("out of memory");
	htmlCtxtUseOptions(parser, HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
					   XML_PARSE_HUGE);
	while (html.len && !*stop) {
		struct str chunk = next_chunk(&html);

		htmlParseChunk(parser, chunk.ptr, (int)chunk.len, !html.len);
	}
	htmlFreeParserCtxt(parser);
}

/*
 * A NUL would make libxml2 suspect UTF-16, and say so aloud. It also compares
 * each of an element's attributes with all the others.
 */
static bool is_fit_to_parse(struct str xml)
{
	size_t attributes = 0;

	for (size_t i = 0; i < xml.len; i++) {
		attributes = xml.ptr[i] == '<'
				     ? 0
				     : attributes + (xml.ptr[i] == '=');
		if (!xml.ptr[i] || attributes > MAX_XML_ATTRIBUTES)
			return false;
	}
	return true;
}

bool sax_parse_xml(xmlSAXHandler *handler, void *context, struct str xml)
{
	bool well_formed = is_fit_to_parse(xml);

	pthread_once(&once, xmlInitParser);
	xmlParserCtxtPtr parser =
		xmlCreatePushParserCtxt(handler, context, NULL, 0, NULL);

	if (!parser)
		diag_die("out of memory");
	xmlCtxtUseOptions(parser, XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
					  XML_PARSE_NONET |
					  XML_PARSE_IGNORE_ENC);
	while (xml.len && well_formed) {
		struct str chunk = next_chunk(&xml);

		well_formed = xmlParseChunk(parser, chunk.ptr, (int)chunk.len,
					    0) == 0 &&
			      parser->nameNr <= MAX_XML_DEPTH;
	}
	/* It makes a document after all, to hold any entities declared. */
	xmlFreeDoc(parser->myDoc);
	xmlFreeParserCtxt(parser);
	return well_formed;
}
